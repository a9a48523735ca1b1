// Results never change: random nests, with and without the plugin.
#include <cstring>
#include <ec/cpu.hpp>

#include "tests/loops/random_nests.hpp"
#include "tests/loops/toolchain.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace test;

/// Three objects, each with room on both sides.
constexpr std::size_t arena_elements = 7 * reach;

class comparison {
 public:
  comparison(unsigned seed, int count, const words& flags, const words& plugin_flags = {},
             bool are_chained = false)
      : random_(seed) {
    std::string text = "#include <stdint.h>\n";
    for (int i = 0; i < count; ++i)
      text += nests_.emplace_back(make_nest("f" + std::to_string(i), random_, are_chained)).text;
    plain_.emplace(text, flags, true);
    words all = flags;
    all.insert(all.end(), plugin_flags.begin(), plugin_flags.end());
    offloaded_.emplace(text, all);
  }

  /// Returns how often each variant ran.
  std::map<std::string, int> run(const std::string& offload, int calls) {
    const only_offload forced(offload);
    const tally seen;
    for (std::size_t i = 0; i < nests_.size(); ++i) {
      std::vector<char> expected = contents_for(nests_[i]);
      std::vector<char> actual = expected;
      for (int call = 0; call < calls; ++call) compare(i, expected, actual);
    }
    return seen.runs;
  }

 private:
  int pick(std::initializer_list<int> from) { return from.begin()[random_() % from.size()]; }

  std::vector<char> contents_for(const random_nest& nest) {
    // A prime length, so that no stride sees the same value again and again.
    std::vector<char> all(10'007 * nest.element_bytes);
    for (std::size_t at = 0; at < all.size(); at += nest.element_bytes) {
      const std::uint64_t bits = random_() * 0x9e3779b97f4a7c15U;
      const auto narrow = static_cast<float>(bits % 1000) / 7;
      const double wide = narrow;
      const void* real = nest.element_bytes == 4 ? static_cast<const void*>(&narrow) : &wide;
      std::memcpy(&all[at], nest.is_real ? real : &bits, nest.element_bytes);
    }
    while (all.size() < arena_elements * nest.element_bytes) {
      all.resize(2 * all.size());
      std::memcpy(&all[all.size() / 2], all.data(), all.size() / 2);
    }
    all.resize(arena_elements * nest.element_bytes);
    return all;
  }

  void compare(std::size_t which, std::vector<char>& expected, std::vector<char>& actual) {
    const int n = pick({-5, 0, 1, 2, 7, 33, 100, 131, most_count, most_count});
    const int m = pick({-1, 0, 1, 9, 64, 65, 129, most_count});
    const int s = pick({-most_stride, -1, 0, 1, m - 1, m, m + 1, most_stride, most_stride});
    const int t = pick({-200, -1, 0, 1, 5, 250});
    const int a = reach + most_stride;
    const int b = pick({a, a + pick({-1, 1, n, s, -s, n - 1}), 3 * reach, 3 * reach, 3 * reach});
    const int c = pick({a + pick({0, 2, m}), b, 5 * reach, 5 * reach, 5 * reach, 5 * reach});
    const auto call = [&](const library& from, std::vector<char>& arena) {
      const auto at = [&](int i) {
        return &arena[static_cast<std::size_t>(i) * nests_[which].element_bytes];
      };
      return from.get<nest_function>("f" + std::to_string(which))(at(a), at(b), at(c), n, m, s, t);
    };
    INFO(nests_[which].text, "n=", n, " m=", m, " s=", s, " t=", t, " b=a+", b - a, " c=a+", c - a);
    REQUIRE(call(*offloaded_, actual) == call(*plain_, expected));
    REQUIRE(std::memcmp(actual.data(), expected.data(), actual.size()) == 0);
  }

  std::mt19937 random_;
  std::vector<random_nest> nests_;
  std::optional<library> plain_;
  std::optional<library> offloaded_;
};

unsigned seed() {
  const char* given = std::getenv("SEED");
  return given != nullptr ? static_cast<unsigned>(std::stoul(given)) : SEED;
}

}  // namespace

TEST_CASE("random nests give the same results by each variant") {
  comparison nests(seed(), 100, {"-O3"});
  auto by_threads = nests.run("threads", 30);
  CHECK(by_threads["loop_original"] > 200);
  CHECK(by_threads["loop_threads"] > 200);
  if (ec::cpu.avx2) CHECK(nests.run("vector", 10)["loop_avx2"] > 200);
  CHECK(nests.run("none", 3).size() == 1);
}

TEST_CASE("and with other flags and targets") {
  comparison nests(seed() + 1000, 60, {"-O2", "-fwrapv", "-fno-strict-aliasing", "-g"},
                   {"-mllvm", "-ec-loops-targets=plain,avx512"});
  CHECK(nests.run("threads", 20)["loop_threads"] > 50);
  if (ec::cpu.avx512bw) CHECK(nests.run("vector", 10)["loop_avx512"] > 100);
}

TEST_CASE("and in lanes" * doctest::skip(!ec::cpu.avx2)) {
  comparison nests(seed() + 3000, 80, {"-O3", "-fverify-intermediate-code"},
                   {"-mllvm", "-ec-loops-targets=plain,avx2"}, true);
  auto by_vectors = nests.run("vector", 30);
  CHECK(by_vectors["loop_lanes"] > 50);
}

TEST_CASE("and on a device" * doctest::test_suite("device")) {
  auto runs = comparison(seed() + 2000, 50, {"-O2"}).run("opencl", 20);
  CHECK(runs["loop_opencl"] > 30);
  CHECK(runs["loop_opencl failed"] == 0);
}
