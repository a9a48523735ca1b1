// One call on every processor.
#include "mapreduce/dealer.hpp"

#include <ec/buffer.hpp>
#include <ec/resources.hpp>
#include <numeric>
#include <thread>

#include "tests/mapreduce/bundles.hpp"
#include "tests/support/variants.hpp"

namespace {

using ec::detail::mapreduce::dealer;

TEST_CASE(
    "every element is dealt once, in whole packs, though a processor fails with some in hand") {
  for (const std::size_t size : {16U, 47U, 100'003U}) {
    dealer ranges(size, 16, {0, 0, 5e9, 0});
    std::vector<int> done(size);
    std::atomic<int> short_ranges = 0;
    const auto serve = [&](std::size_t who) {
      for (int turn = 0; const auto own = ranges.next(who); ++turn) {
        std::this_thread::sleep_for(std::chrono::nanoseconds(50 * own->count * (who + 1)));
        if (who == 2 || (who == 3 && turn == 1)) return ranges.withdraw(who);
        short_ranges += own->count < 16 ? 1 : 0;
        for (int& each : std::span(done).subspan(own->first, own->count)) ++each;
      }
    };
    {
      const std::array helpers{std::jthread(serve, 1), std::jthread(serve, 2),
                               std::jthread(serve, 3)};
      serve(0);
    }
    CHECK(std::ranges::count(done, 1) == std::ssize(done));
    CHECK(short_ranges == 0);
  }
}

TEST_CASE("a device takes a part of a call, and the cores take over when it fails" *
          doctest::skip(std::getenv("NEEDS") == nullptr)) {
  const auto& b = ec::bundle_of<described::exchange>();
  std::vector<int> first(4'000'000);
  std::iota(first.begin(), first.end(), 0);
  auto x = first;
  std::vector<int> y(x.size());
  const auto uploaded_by_a_call = [&] {
    const ec::transfer_count before = ec::transfers();
    b.call(b.find("crossing.everywhere"), x, y, x, y);
    std::swap(x, y);
    CHECK((x == first && std::ranges::count(y, 0) == std::ssize(y)));
    return (ec::transfers() - before).bytes_uploaded;
  };
  // The cores may be done before its thread has started.
  std::uint64_t uploaded = 0;
  for (int tries = 0; tries < 50 && uploaded == 0; ++tries) uploaded = uploaded_by_a_call();
  CHECK(uploaded != 0);
  ec::limit_memory(std::getenv("NEEDS"), 1000);
  for (int i = 0; i < 5; ++i) uploaded_by_a_call();
  ec::limit_memory(std::getenv("NEEDS"), ec::all);
}

}  // namespace
