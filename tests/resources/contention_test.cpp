// 16 threads make a million calls that contend for overlapping sets.
#include <array>
#include <atomic>
#include <ec/resources.hpp>
#include <random>
#include <thread>

#include "tests/resources/holding.hpp"
#include "tests/support/check.hpp"

namespace {

constexpr std::array<const char*, 3> names{"a", "b", "c"};
constexpr std::array<std::size_t, 3> capacities{1, 3, 5};

/// The test's own books. Relaxed, so that they lend the leases no ordering.
struct books {
  std::array<std::atomic<std::size_t>, 3> in_use{};
  std::array<std::atomic<std::size_t>, 8> core_users{};
  std::atomic<std::size_t> breaches{0};
  std::atomic<std::size_t> granted{0};
  /// Guarded only by "a": TSan checks that a lease orders its holders.
  std::size_t guarded = 0;

  void enter(std::atomic<std::size_t>& count, std::size_t amount, std::size_t capacity) {
    if (count.fetch_add(amount, std::memory_order_relaxed) + amount > capacity) ++breaches;
  }

  void use_pair(std::size_t first, std::size_t second, std::size_t amount, bool linger) {
    for (const std::size_t i : {first, second}) enter(in_use[i], amount, capacities[i]);
    if (first == 0 || second == 0) ++guarded;
    if (linger) std::this_thread::yield();
    for (const std::size_t i : {first, second})
      in_use[i].fetch_sub(amount, std::memory_order_relaxed);
  }

  void use_cores(ec::context& ctx, bool linger) {
    const auto user = [&](std::size_t i) -> auto& {
      return core_users.at(static_cast<std::size_t>(ctx.core_id(i)));
    };
    for (std::size_t i = 0; i < ctx.cores(); ++i) enter(user(i), 1, 1);
    if (linger) {
      // Each part draws on the process for itself, at the same time as the others.
      ctx.parallel_for(4, [&](std::size_t, std::size_t) {
        hold::both("b", "c", 1, [&](ec::context&) { use_pair(1, 2, 1, true); });
      });
    }
    for (std::size_t i = 0; i < ctx.cores(); ++i) user(i).fetch_sub(1, std::memory_order_relaxed);
  }
};

}  // namespace

TEST_CASE("no capacity is ever exceeded, and no lease is leaked") {
  for (std::size_t i = 0; i < names.size(); ++i) ec::define_resource(names[i], capacities[i]);
  books kept;
  std::vector<std::jthread> threads;
  for (unsigned seed = 1; seed <= 16; ++seed) {
    threads.emplace_back([&kept, seed] {
      std::mt19937 random(seed);
      std::size_t granted = 0;
      for (int call = 0; call < 1'000'000 / 16; ++call) {
        const std::size_t first = random() % 3;
        const std::size_t second = (first + 1 + random() % 2) % 3;
        const std::size_t amount = 1 + (random() % 2);
        const bool linger = random() % 64 == 0;
        const bool got =
            random() % 8 == 0
                ? hold::cores(amount, 3, [&](ec::context& ctx) { kept.use_cores(ctx, linger); })
                : hold::both(names[first], names[second], amount,
                             [&](ec::context&) { kept.use_pair(first, second, amount, linger); });
        granted += got ? 1 : 0;
      }
      kept.granted += granted;
    });
  }
  threads.clear();

  CHECK(kept.breaches == 0);
  CHECK(kept.granted > 10'000);
  CHECK(kept.guarded > 0);
  CHECK(hold::free_cores() == 8);
  for (std::size_t i = 0; i < names.size(); ++i)
    CHECK(hold::counted(names[i], capacities[i], [](ec::context&) {}));
  for (const ec::unit_report& each : ec::resources().counted) CHECK(each.leased == 0);
}

TEST_CASE("parts that borrow at once never get more than the parent and the process have") {
  ec::define_resource("shared", 3);
  books kept;
  hold::counted("shared", 2, [&](ec::context&) {
    hold::cores(8, 8, [&](ec::context& ctx) {
      ctx.run_on_all([&](ec::team&) {
        for (int call = 0; call < 2000; ++call) {
          hold::counted("shared", 1, [&](ec::context&) {
            kept.enter(kept.in_use[0], 1, 3);
            ++kept.granted;
            std::this_thread::yield();
            --kept.in_use[0];
          });
        }
      });
    });
  });
  CHECK(kept.breaches == 0);
  CHECK(kept.granted > 0);
  CHECK(hold::counted("shared", 3, [](ec::context&) {}));
}
