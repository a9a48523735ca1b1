// ec::scheduler gives what the calls would, in the order of their submission.
#include <ec/scheduler.hpp>
#include <latch>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "tests/scheduling/flows.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace flows;
using namespace std::chrono_literals;
using ec::bundle_of;
using test::has;

const action nothing = [] {};
const action pause = [] { std::this_thread::sleep_for(30ms); };
const action fail = [] { throw std::range_error("too far"); };

auto reads(const int& value, action then = nothing) {
  return bundle_of<reading>().bind(value, std::move(then));
}
auto writes(int& value, action then = nothing) {
  return bundle_of<writing>().bind(value, std::move(then));
}

struct world {
  static constexpr std::size_t side = 8;
  std::vector<number> grid = std::vector<number>(side * side, 1);
  std::vector<std::vector<number>> rows = std::vector(3, std::vector<number>(2));
  std::array<number, 2> totals{};
  ec::buffer<number> buffer = ec::buffer<number>(16);

  /// With no scheduler, it makes the calls.
  void play(unsigned seed, ec::scheduler* tasks) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t end) -> std::size_t { return random() % end; };
    const auto span = [&] { return std::span(grid).subspan(below(grid.size() - 8), below(9)); };
    const auto slice = [&] { return buffer.slice(below(12), below(5)); };
    const auto submit = [&](const ec::bound_call& call) {
      const int priority = below(8) == 0 ? static_cast<int>(below(3)) - 1 : 0;
      if (tasks == nullptr) return call.run(), std::optional<ec::task>();
      return std::optional<ec::task>(tasks->submit(call, {.priority = priority}));
    };
    const std::size_t kinds = 4 + below(8);
    for (int step = 0; step < 600; ++step) {
      const number salt = random();
      const auto [in, out] = std::array{span(), span()};
      const auto [from, to] = std::array{slice(), slice()};
      const auto [i, j, k] = std::array{below(3), below(3), below(5)};
      switch (below(kinds)) {
        case 0: submit(bundle_of<mix_spans>().bind(salt, in, out)); break;
        case 1: {
          const ec::lib::matrix_view<number> matrix{grid.data(), side, side};
          const ec::lib::image_view<number> image{grid.data(), 2 * side, side / 2};
          submit(bundle_of<mix_blocks>().bind(salt, matrix.part(i, k, 1 + j, 3),
                                              image.part(2 * k, j, 1 + i, 2)));
          break;
        }
        case 2: submit(bundle_of<add>().bind(in, ec::commutes(totals.at(k % 2)))); break;
        case 3: submit(bundle_of<mix_spans>().bind(salt, std::span(totals).first(i), out)); break;
        case 4:
          submit(bundle_of<mix_vectors>().bind(salt, k == 0 ? grid : rows[i], rows[j]));
          break;
        case 5: submit(bundle_of<mix_spans>().bind(salt, from, to)); break;
        case 6: submit(bundle_of<mix_rows>().bind(salt, rows)); break;
        case 7: submit(bundle_of<mix_pointers>().bind(salt, &grid[i], &grid[1 + (8 * k)])); break;
        case 8: submit(bundle_of<add>().bind(in, ec::commutes(grid[k]))); break;
        case 9:
          for (number& each : to.write()) each += salt;
          break;
        default:
          // Once it has been resized, a span of it may be taken while it is still being read.
          if (const auto resized = submit(bundle_of<mix_vectors>().bind(salt, grid, rows[i]));
              submit(bundle_of<mix_vectors>().bind(salt, rows[i], rows[(i + 1) % 3])), resized) {
            resized->wait();
          }
          submit(bundle_of<mix_spans>().bind(salt, in, rows[i]));
      }
    }
    if (tasks != nullptr) tasks->wait();
  }
};

TEST_CASE("a random program gives what its serial run does") {
  ec::scheduler roomy;
  ec::scheduler tight({.workers = 3, .most_pending = 16});
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    world serial;
    world scheduled;
    serial.play(seed, nullptr);
    scheduled.play(seed, seed % 3 == 0 ? &tight : &roomy);
    REQUIRE(std::tie(scheduled.grid, scheduled.rows, scheduled.totals) ==
            std::tie(serial.grid, serial.rows, serial.totals));
    REQUIRE(std::ranges::equal(scheduled.buffer.read(), serial.buffer.read()));
  }
}

TEST_CASE("readers run together, and so do the users of different containers") {
  ec::scheduler tasks;
  int value = 0;
  std::latch together(2);
  for (int i = 0; i < 2; ++i) tasks.submit(reads(value, [&] { together.arrive_and_wait(); }));
  tasks.wait();

  std::latch open(1);
  const std::vector<number> in{1};
  std::vector<std::vector<number>> rows(2);
  const auto gate = tasks.submit(reads(value, [&] { open.wait(); }));
  for (number salt = 0; salt < 5; ++salt)
    tasks.submit(bundle_of<mix_vectors>().bind(salt, in, rows[0]), {gate});
  for (number salt = 0; salt < 4; ++salt)
    tasks.submit(bundle_of<mix_vectors>().bind(salt, in, rows[1]));
  tasks.submit(bundle_of<mix_vectors>().bind(4U, in, rows[1])).get();
  open.count_down();
  tasks.wait();
  CHECK(rows[0] == rows[1]);
}

TEST_CASE("tasks that commute run one at a time, and need not keep their order") {
  ec::scheduler tasks;
  int total = 0;
  int other = 0;
  std::latch open(1);
  const auto adding = [&] {
    return bundle_of<writing>().bind(ec::commutes(total),
                                     [&] { total = std::exchange(total, -1) + 1; });
  };
  const auto late = tasks.submit(adding(), {tasks.submit(reads(other, [&] { open.wait(); }))});
  for (int i = 0; i < 500; ++i) tasks.submit(adding());
  tasks.submit(adding()).get();
  const auto seen = tasks.submit(reads(total, [&] { other = total; }));
  CHECK_FALSE(late.done());
  open.count_down();
  seen.get();
  CHECK(other == 502);
}

TEST_CASE("a failure reaches what needs its data, until the program has seen it") {
  ec::scheduler tasks;
  int a = 0;
  int b = 0;
  for (const bool is_over : {false, true}) {
    const auto failed = tasks.submit(writes(a, [] { pause(), fail(); }));
    while (is_over && !failed.done()) std::this_thread::yield();
    const auto reader = tasks.submit(reads(a));
    tasks.submit(reads(b, fail));
    CHECK(tasks.submit(writes(b)).exception() == nullptr);
    CHECK(test::message_of<ec::dependency_failed>([&] { reader.get(); }) == has("too far"));
    CHECK(tasks.submit(writes(a)).exception() == nullptr);
  }
  tasks.submit(writes(a, fail));
  tasks.wait();
  CHECK(tasks.submit(reads(a)).exception() == nullptr);
}

TEST_CASE("a buffer waits for the tasks that its use conflicts with, and for no others") {
  ec::scheduler tasks;
  ec::buffer<int> data(4);
  std::latch open(1);
  tasks.submit(bundle_of<filling>().bind(data.slice(0, 2), pause));
  tasks.submit(bundle_of<filling>().bind(data.slice(2, 2), [&] { open.wait(); }));
  CHECK(data.slice(0, 2).read()[1] == 7);
  open.count_down();
  CHECK(data.read()[3] == 7);

  bool has_read = false;
  tasks.submit(reads(data.read()[0], [&] { pause(), has_read = true; }));
  data.write()[0] = 1;
  CHECK(has_read);

  tasks.submit(bundle_of<filling>().bind(data, fail));
  CHECK_THROWS_AS((void)data.read(), ec::dependency_failed);
  // A thread that the variant starts is a part of its task.
  tasks.submit(bundle_of<filling>().bind(data, [&] { std::jthread([&] { (void)data.read(); }); }))
      .get();
}

TEST_CASE("the trace shows dependencies, and the longest chain") {
  const test::scratch directory;
  ec::scheduler tasks({.trace = true});
  int a = 0;
  int b = 0;
  tasks.submit(writes(a, [] { std::this_thread::sleep_for(200ms); })).wait();
  tasks.submit(writes(b));
  tasks.submit(reads(a, pause));
  tasks.submit(reads(b));
  tasks.wait();
  tasks.write_trace(directory.path() / "trace.json");
  std::multimap<std::string, int> found;
  for (const auto trace = nlohmann::json::parse(directory.read("trace.json"));
       const auto& each : trace["traceEvents"]) {
    if (each["ph"] == "f") found.emplace("arrow", 0);
    if (each["ph"] != "X") continue;
    if (each["cat"] == "critical path") found.emplace("path", each["args"]["task"]);
    if (each["args"].contains("after"))
      found.emplace("before " + each["args"]["task"].dump(), each["args"]["after"][0]);
  }
  CHECK(
      found ==
      std::multimap<std::string, int>{
          {"arrow", 0}, {"arrow", 0}, {"before 3", 1}, {"before 4", 2}, {"path", 3}, {"path", 1}});
}

}  // namespace
