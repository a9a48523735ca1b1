#include "base/loader.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <span>

#include "base/clock.hpp"
#include "base/runtime_lock.hpp"

namespace ec::detail {
namespace {

constinit std::atomic<bool> is_turn_taken{false};
/// By a thread that a fork has left behind.
constinit bool is_turn_lost = false;
constinit bool is_whole = true;
constinit thread_local bool has_turn_for_fork = false;

bool take_turn() {
  const uncancellable while_sleeping;
  constexpr double patience = 0.25;
  for (const double start = now(); is_turn_taken.exchange(true); usleep(200)) {
    if (is_turn_lost || (now() - start > patience && is_called_by_loader())) return false;
  }
  return true;
}

void give_turn_after_fork() {
  if (has_turn_for_fork) is_turn_taken = false;
}

const fork_handlers waiting([] { has_turn_for_fork = take_turn(); }, give_turn_after_fork,
                            [] {
                              give_turn_after_fork();
                              is_turn_lost = !has_turn_for_fork;
                              is_whole = _r_debug.r_state == r_debug::RT_CONSISTENT;
                            });

}  // namespace

/// Nothing tells whether a thread has the loader's lock, so this looks for the loader on its stack.
bool is_called_by_loader() {
  struct search {
    std::uintptr_t start = getauxval(AT_BASE);
    std::uintptr_t size = 0;
    bool has_met_loader = false;
    unsigned callers = 0;
  } found;
  if (found.start == 0) return false;
  // NOLINTBEGIN(performance-no-int-to-ptr): that is how the kernel gives it.
  const auto* file = reinterpret_cast<const ElfW(Ehdr)*>(found.start);
  const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(found.start + file->e_phoff);
  // NOLINTEND(performance-no-int-to-ptr)
  for (const auto& each : std::span(segments, file->e_phnum))
    found.size = std::max(found.size, each.p_vaddr + each.p_memsz);
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        auto& so_far = *static_cast<search*>(state);
        const bool is_loader = _Unwind_GetIP(frame) - so_far.start < so_far.size;
        so_far.has_met_loader |= is_loader;
        so_far.callers += so_far.has_met_loader && !is_loader ? 1 : 0;
        return _URC_NO_REASON;
      },
      &found);
  // As a program starts the loader has no caller, and holds no lock.
  return found.callers > 1;
}

bool can_load_libraries() { return is_whole && _r_debug.r_ldbase != 0; }

void keep_loaded(const void* address) {
  Dl_info library{};
  if (dladdr(address, &library) != 0)
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

loader_turn::loader_turn() : has_it_(take_turn()) {}

loader_turn::~loader_turn() {
  if (has_it_) is_turn_taken = false;
}

}  // namespace ec::detail
