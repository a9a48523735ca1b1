// Has a helper process compile, so that LLVM is never in the program. There its static destructors
// would race with `exit`, its locks with `fork`, and its loading with static initialisers.
//
// The helper is a part of this library (helper_file.S), so there is nothing to install or to find.
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <ec/detail/graph/vector_maths.hpp>
#include <system_error>
#include <utility>

#include "base/cpu_levels.hpp"
#include "base/runtime_lock.hpp"
#include "specialize/compiler.hpp"
#include "specialize/protocol.hpp"

extern "C" const char ec_helper_file[];
extern "C" const std::uint64_t ec_helper_file_size;

namespace ec::detail::specialize {
namespace {

[[noreturn]] void fail(const char* step, int code = errno) {
  throw std::system_error(code, std::generic_category(), step);
}

/// It is never one of the standard three, even if the program has closed those.
struct descriptor : immovable {
  explicit descriptor(int opened) : number(fcntl(opened, F_DUPFD_CLOEXEC, 3)) {
    if (opened < 0 || close(opened) != 0 || number < 0) fail("it has no file descriptor");
  }
  ~descriptor() { close(number); }

  int number;
};

template <class Function>
std::uint64_t address_of(Function* function) {
  return reinterpret_cast<std::uintptr_t>(function);
}

program_facts facts_of_program() {
  program_facts facts{{}, 8 * vector_bytes(widest_level()), {}, {}};
#ifdef __x86_64__
  for (const feature_info& each : cpu_table) {
    // The ABI needs SSE2. No kernel uses AMX, and testing for that would ask Linux for it.
    if (each.family == architecture::x86 && !each.name.starts_with("amx"))
      facts.features.emplace_back(each.target_spelling,
                                  each.id == cpu_id::sse2 || cpu_feature(each.id));
  }
  facts.features.emplace_back("evex512", static_cast<bool>(cpu.avx512f));
#endif
  using graph::op;
  facts.operations.resize(static_cast<std::size_t>(op::negate));
  for (std::size_t code = 0; code < facts.operations.size(); ++code) {
    if (!is_approximate(static_cast<op>(code))) continue;
    for (const cpu_level level : {cpu_level::plain, widest_level()}) {
      const std::size_t first = level == cpu_level::plain ? 0 : 2;
      facts.operations[code][first] =
          address_of(graph::maths_at<float>(level)[static_cast<op>(code)]);
      facts.operations[code][first + 1] =
          address_of(graph::maths_at<double>(level)[static_cast<op>(code)]);
    }
  }
  // What LLVM calls where the CPU has no instruction.
  const auto add = [&]<class Result>(const std::string& name, Result (*wide)(double),
                                     auto* narrow) {
    facts.symbols.emplace_back(name, address_of(wide));
    facts.symbols.emplace_back(name + "f", address_of(narrow));
  };
  add("floor", ::floor, ::floorf);
  add("ceil", ::ceil, ::ceilf);
  add("round", ::round, ::roundf);
  add("rint", ::rint, ::rintf);
  add("lrint", ::lrint, ::lrintf);
  add("trunc", ::trunc, ::truncf);
  facts.symbols.emplace_back("fma",
                             address_of(static_cast<double (*)(double, double, double)>(::fma)));
  facts.symbols.emplace_back("fmaf", address_of(::fmaf));
  return facts;
}

void spawn_helper(int its_end) {
  constexpr unsigned may_be_run = 0x10;  // MFD_EXEC, which Linux before 6.3 refuses.
  const char* const name = "ecbundle-compiler";
  const int made = memfd_create(name, MFD_CLOEXEC | may_be_run);
  const descriptor file(made >= 0 ? made : memfd_create(name, MFD_CLOEXEC));
  if (std::cmp_not_equal(write(file.number, ec_helper_file, ec_helper_file_size),
                         ec_helper_file_size))
    fail("its helper cannot be written");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, its_end, STDIN_FILENO);
  char* const arguments[] = {const_cast<char*>(name), nullptr};
  pid_t child = 0;
  const int code = posix_spawn(&child, ("/proc/self/fd/" + std::to_string(file.number)).c_str(),
                               &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail("its helper cannot be started", code);
  // It forks and ends at once, so that the program has no child that it does not know of.
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
}

/// Our end of the socket.
class connection {
 public:
  /// A program may close descriptors that are not its own, and the number then be reused.
  [[nodiscard]] bool is_open() const {
    struct stat now{};
    return fstat(socket_, &now) == 0 && S_ISSOCK(now.st_mode) && now.st_ino == inode_;
  }

  void drop() {
    if (is_open()) close(socket_);
    socket_ = -1;
  }

  /// Throws why there is no compiler.
  void open() {
    drop();
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    descriptor ours(ends[0]);
    spawn_helper(descriptor(ends[1]).number);
    struct stat made{};
    fstat(ours.number, &made);
    inode_ = made.st_ino;
    socket_ = std::exchange(ours.number, -1);
    const std::string obstacle =
        ask(packed(facts_of_program())).value_or("its helper did not start");
    if (obstacle.empty()) return;
    drop();
    throw std::runtime_error(obstacle);
  }

  [[nodiscard]] std::optional<bytes> ask(const bytes& message) const {
    return is_open() && send_message(socket_, message) ? receive_message(socket_) : std::nullopt;
  }

 private:
  std::atomic<int> socket_{-1};
  std::atomic<ino_t> inode_{0};
};

constinit connection helper;
/// A child starts a helper of its own.
const fork_handlers leaving([] { helper.drop(); });

}  // namespace

bool is_built_with_llvm() { return true; }

std::string order_for(const graph::graph_data& graph) {
  order all{graph.nodes, graph.loops, graph.does, {}, {}};
  for (const graph::buffer_record& each : graph.buffers)
    all.buffers.emplace_back(each.pointer, each.moves);
  if (graph.result) all.result.push_back(*graph.result);
  return packed(all);
}

std::string load_compiler() try {
  if (!helper.is_open()) helper.open();
  return {};
} catch (const std::runtime_error& failure) {
  return std::string("there is no compiler: ") + failure.what();
}

compiled_code compile(const std::string& order) {
  std::optional<bytes> answer = helper.ask(order);
  if (!answer) {
    helper.open();
    answer = helper.ask(order);
  }
  if (!answer) throw std::runtime_error("the compiler has crashed on it");
  const auto made = unpacked<image>(*answer);
  if (!made.failure.empty()) throw std::runtime_error(made.failure);

  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t size = (made.contents.size() + page - 1) / page * page;
  void* const mapped =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> owner(mapped, [size](void* start) { munmap(start, size); });
  char* const start = static_cast<char*>(mapped);
  made.contents.copy(start, size);
  if (mprotect(start, size, PROT_READ | PROT_EXEC) != 0) fail("its code cannot be run");
  __builtin___clear_cache(start, start + size);
  return {reinterpret_cast<machine_code>(start + made.entry), size, owner};
}

}  // namespace ec::detail::specialize
