// The instrumented mode: what each source loop did, written when the last library has ended.
#include <cxxabi.h>

#include <cstdio>
#include <map>
#include <span>

#include "base/files/file.hpp"
#include "base/lazy.hpp"
#include "base/runtime_lock.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "loops/site.hpp"

namespace ec::detail::loops {
namespace {

struct tallies {
  /// An inline function has counters in each file that uses it.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> by_label;

  void write() const {
    std::string text = "file,function,line,column,class,entries,frequency\n";
    for (const auto& [label, counts] : by_label)
      text += label + "," + digits_of(counts.first) + "," + digits_of(counts.second) + "\n";
    if (const char* path = std::getenv("EC_LOOP_COUNTS"); path != nullptr && *path != 0) {
      try {
        return files::replace_file(path, text);
      } catch (const std::exception& failure) {
        print_line(std::string("EC_LOOP_COUNTS: ") + failure.what());
      }
    }
    std::fputs(text.c_str(), stderr);
  }
};

void gather(void* given) {
  const std::unique_ptr<std::span<const loop_counter>> counters(
      static_cast<std::span<const loop_counter>*>(given));
  const std::scoped_lock lock(runtime_mutex());
  for (const loop_counter& each : *counters) {
    auto& [entries, iterations] = lazy<tallies>().by_label[each.label];
    entries += __atomic_load_n(&each.entries, __ATOMIC_RELAXED);
    iterations += __atomic_load_n(&each.iterations, __ATOMIC_RELAXED);
  }
}

/// Made before any program's counters are known, so it ends after all have been gathered.
const struct writer {
  ~writer() {
    if (const tallies* all = lazy_instance<tallies>) all->write();
  }
} at_exit [[gnu::init_priority(101)]];

}  // namespace

void ec_loop_count_4(const loop_counter* counters, std::size_t count, void* library) noexcept {
  if (auto* kept = new (std::nothrow) std::span(counters, count))
    __cxxabiv1::__cxa_atexit(gather, kept, library);
}

}  // namespace ec::detail::loops
