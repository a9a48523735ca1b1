// Runs on a synthetic machine of eight cores: see meson.build.
#include <algorithm>
#include <atomic>
#include <barrier>
#include <mutex>
#include <numeric>
#include <set>
#include <stdexcept>
#include <thread>

#include "tests/resources/holding.hpp"
#include "tests/support/check.hpp"
#include "tests/support/threads.hpp"

using ec::all;
using ec::context;

namespace {

void on_cores(std::size_t count, const hold::body& inside) {
  REQUIRE(hold::cores(count, count, inside));
}

/// Every core must take part, or it never returns.
bool all_cores_meet(context& ctx) {
  std::barrier meeting(static_cast<std::ptrdiff_t>(ctx.cores()));
  ctx.parallel_for(ctx.cores(), [&](std::size_t, std::size_t) { meeting.arrive_and_wait(); });
  return ctx.cores() == 8;
}

}  // namespace

TEST_CASE("parallel_for covers each index once, on all its cores") {
  for (const std::size_t cores : {1UL, 3UL, 8UL}) {
    on_cores(cores, [](context& ctx) {
      for (const std::size_t n : {0UL, 1UL, 2UL, 31UL, 1000UL}) {
        std::vector<int> visits(n);
        ctx.parallel_for(n, [&](std::size_t begin, std::size_t end) {
          CHECK(begin < end);
          while (begin < end) ++visits[begin++];
        });
        CHECK(std::ranges::count(visits, 1) == n);
      }
      std::atomic<std::size_t> total = 0;
      ctx.parallel_for(all, [&](std::size_t begin, std::size_t end) { total += end - begin; });
      CHECK(total == all);
    });
  }
  on_cores(8, [](context& ctx) { CHECK(all_cores_meet(ctx)); });
}

TEST_CASE("a worker's exception reaches the caller, and the cores are good afterwards") {
  const auto caller = std::this_thread::get_id();
  const auto throw_on_workers = [&] {
    if (std::this_thread::get_id() != caller) throw std::range_error("from a worker");
  };
  on_cores(8, [&](context& ctx) {
    std::barrier meeting(8);
    CHECK_THROWS_AS(
        ctx.parallel_for(
            8, [&](std::size_t, std::size_t) { meeting.arrive_and_wait(), throw_on_workers(); }),
        std::range_error);
    CHECK_THROWS_AS(ctx.split([] {}, throw_on_workers), std::range_error);
    CHECK_THROWS_AS(ctx.run_on_all([&](ec::team& team) { throw_on_workers(), team.barrier(); }),
                    std::range_error);
    CHECK(all_cores_meet(ctx));
  });
  CHECK(hold::free_cores() == 8);
}

TEST_CASE("a nested call chooses within its part") {
  on_cores(8, [](context& ctx) {
    CHECK(hold::free_cores() == 8);
    CHECK(test::elsewhere(hold::free_cores) == 0);
    ctx.parallel_for(16, [](std::size_t, std::size_t) { CHECK(hold::free_cores() == 1); });

    std::vector<std::string> seen(3);
    const auto note = [&](std::size_t part, context& own) {
      hold::cores(1, all, [&](context& nested) { seen[part] = hold::core_ids(nested); });
      CHECK(seen[part] == hold::core_ids(own));
    };
    ctx.split(3, note);
    CHECK(seen == std::vector<std::string>{"0 1 2", "3 4 5", "6 7"});
    ctx.split_weighted({0, 5, 2}, note);
    CHECK(seen == std::vector<std::string>{"0", "1 2 3 4 5", "6 7"});
    CHECK_THROWS_AS(ctx.split_weighted({1, -1}, note), std::invalid_argument);
  });
}

TEST_CASE("parts run at the same time, and more parts than cores take turns") {
  on_cores(3, [](context& ctx) {
    std::barrier meeting(3);
    ctx.split(3, [&](std::size_t, context&) { meeting.arrive_and_wait(); });
    std::vector<std::size_t> cores(20);
    ctx.split(20, [&](std::size_t part, context& own) { cores[part] += own.cores(); });
    CHECK(std::ranges::count(cores, 1) == 20);
  });
}

TEST_CASE("recursion uses every core, and no more threads than that") {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  CHECK(hold::sum_range(0, 1000, [&] {
          const std::scoped_lock lock(mutex);
          threads.insert(std::this_thread::get_id());
        }) == 499'500);
  CHECK(threads.size() == 8);
}

TEST_CASE("a body that uses the context it runs on works alone") {
  on_cores(4, [](context& ctx) {
    std::atomic<std::size_t> total = 0;
    ctx.parallel_for(10, [&](std::size_t begin, std::size_t end) {
      ctx.parallel_for(100,
                       [&](std::size_t a, std::size_t b) { total += (end - begin) * (b - a); });
      ctx.run_on_all([](ec::team& team) { CHECK(team.size() == 1); });
    });
    CHECK(total == 1000);
  });
  context alone;
  CHECK(alone.cores() == 1);
  alone.parallel_for(5, [](std::size_t begin, std::size_t end) { CHECK(end - begin == 5); });
}

TEST_CASE("a team has ranks, a barrier and a broadcast") {
  for (const std::size_t cores : {1UL, 5UL}) {
    on_cores(cores, [&](context& ctx) {
      std::vector<std::size_t> slots(cores);
      ctx.run_on_all([&](ec::team& team) {
        CHECK(team.size() == cores);
        for (std::size_t round = 1; round <= 50; ++round) {
          slots[team.rank()] = round;
          team.barrier();
          CHECK(std::accumulate(slots.begin(), slots.end(), std::size_t{0}) == round * cores);
          const std::size_t root = round % cores;
          CHECK(team.broadcast(std::string(40 + team.rank(), 'x'), root).size() == 40 + root);
        }
      });
    });
  }
}

TEST_CASE("a member that skips a barrier is an error, not a deadlock") {
  on_cores(3, [](context& ctx) {
    CHECK_THROWS_AS(ctx.run_on_all([](ec::team& team) {
      if (team.rank() != 1) team.barrier();
    }),
                    std::logic_error);
  });
}

TEST_CASE("a forked child has a working pool and free leases") {
  ec::define_resource("port", 1);
  const auto all_is_free = [] {
    bool met = false;
    hold::cores(8, 8, [&](context& ctx) { met = all_cores_meet(ctx); });
    const auto take_port = [] { return hold::counted("port", 1, [](context&) {}); };
    bool exclusive = false;
    hold::counted("port", 1, [&](context&) { exclusive = !test::elsewhere(take_port); });
    return met && exclusive;
  };
  REQUIRE(all_is_free());  // The workers exist now.
  SUBCASE("while another thread holds everything") {
    hold::counted("port", 1, [&](context&) {
      on_cores(8, [&](context&) {
        CHECK(test::elsewhere([&] { return test::holds_in_child(all_is_free); }));
      });
    });
  }
  SUBCASE("after leaving the variant in which it was forked") {
    pid_t child = -1;
    hold::counted("port", 1, [&](context&) { on_cores(8, [&](context&) { child = fork(); }); });
    if (child == 0) _exit(all_is_free() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
}
