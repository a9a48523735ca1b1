// What each kind of argument covers, as the public tracker tells.
#include <bitset>
#include <ec/buffer.hpp>
#include <ec/introspect.hpp>
#include <ec/lib/views.hpp>
#include <ec/tracker.hpp>
#include <latch>
#include <list>
#include <map>
#include <mutex>
#include <random>

#include "scheduling/dependencies/overlap.hpp"
#include "tests/scheduling/calls.hpp"
#include "tests/support/check.hpp"

namespace {

using ints = std::span<int>;
using const_ints = std::span<const int>;

/// A call with one parameter of that type. It is never run.
template <class Param, class Given>
ec::bound_call taking(Given&& given) {
  return ec::bound_call(std::make_shared<ec::detail::bound_state<void(Param), Given>>(
      ec::bundle_of<calls::perform>().state(), std::forward<Given>(given)));
}

bool waits(const ec::bound_call& first, const ec::bound_call& second) {
  ec::tracker tracker;
  (void)tracker.add(first);
  return !tracker.add(second).empty();
}

/// How an argument stands to an int: "writes", "reads" or "".
template <class Param, class Given>
std::string use_of(int& target, Given&& given) {
  if (waits(taking<Param>(static_cast<Given>(given)), taking<const int&>(target))) return "writes";
  return waits(taking<Param>(static_cast<Given>(given)), taking<int&>(target)) ? "reads" : "";
}

struct halves {
  const_ints in;
  ints out;
  unsigned flags : 3;
};
struct nested {
  halves both;
  std::optional<ints> more;
};
struct referring {
  const int& in;
  int& out;
};
struct counted {
  std::atomic<int> hits;
  int plain;
};
struct owning {
  std::string name;
  std::vector<int> values;
};
struct tree {
  int value;
  std::vector<tree> children;
};
struct with_union {
  union {
    int* pointer;
    long number;
  };
};
struct with_array {
  double weights[4];  // NOLINT(modernize-avoid-c-arrays)
};
struct incomplete;

class secret_view {
 public:
  explicit secret_view(int* first) : first_(first) {}

 protected:
  int* first_;
};

struct honest_view : secret_view {
  using secret_view::secret_view;
  friend auto ec_covers(const honest_view& view) {
    return std::tuple(ints(view.first_, 1), const_ints(view.first_ + 1, 1));
  }
};

TEST_CASE("const is a read and mutable a write, of the very bytes") {
  std::vector<int> v(8);
  CHECK(use_of<ints>(v[3], ints(v).first(4)) == "writes");
  CHECK(use_of<ints>(v[4], ints(v).first(4)).empty());
  CHECK(use_of<const_ints>(v[3], v) == "reads");
  CHECK(use_of<const ints&>(v[3], ints(v)) == "writes");
  CHECK(use_of<std::vector<int>&>(v[7], v) == "writes");
  CHECK(use_of<const std::vector<int>&>(v[7], v) == "reads");
  CHECK(use_of<std::vector<int>>(v[7], v).empty());
  CHECK(use_of<int>(v[0], v[0]).empty());
  CHECK(use_of<std::reference_wrapper<int>>(v[0], v[0]) == "writes");
  CHECK(use_of<ints>(v[0], ints()).empty());
  CHECK_FALSE(waits(taking<ints>(v), taking<ints>(ec::unordered(v))));
  CHECK(waits(taking<ints>(ec::commutes(v)), taking<ints>(ec::commutes(v))));
}

TEST_CASE("containers cover their elements, however those lie") {
  std::list<int> list{1, 2};
  std::map<int, std::vector<int>> map{{1, {2}}};
  std::vector<int> v(2);
  std::vector<ints> views{ints(v).first(1)};
  std::array<int, 2> array{};
  tree root{1, {{2, {{3, {}}}}}};
  auto shared = std::make_shared<int>();
  CHECK(use_of<std::list<int>&>(list.back(), list) == "writes");
  CHECK(use_of<const decltype(map)&>(map[1][0], map) == "reads");
  CHECK(use_of<decltype(map)&>(v[0], map).empty());
  CHECK(use_of<const std::vector<ints>&>(v[0], views) == "writes");
  CHECK(use_of<std::vector<ints>>(v[1], views).empty());
  CHECK(use_of<std::array<int, 2>&>(array[1], array) == "writes");
  CHECK(use_of<const tree&>(root.children[0].children[0].value, root) == "reads");
  CHECK(use_of<std::shared_ptr<int>>(*shared, shared) == "writes");
  std::list<int> long_list(1000);
  CHECK(use_of<std::list<int>&>(long_list.back(), long_list) == "writes");
}

TEST_CASE("an aggregate covers what its fields do, but for atomics") {
  std::vector<int> v(4);
  const nested all{{ints(v).first(1), ints(v).subspan(1, 1), 0}, ints(v).subspan(2, 1)};
  CHECK(use_of<nested>(v[0], all) == "reads");
  CHECK(use_of<const nested&>(v[1], all) == "writes");
  CHECK(use_of<nested>(v[2], all) == "writes");
  CHECK(use_of<nested>(v[3], all).empty());
  const referring pair{v[0], v[1]};
  CHECK(use_of<referring>(v[0], pair) == "reads");
  CHECK(use_of<const referring&>(v[1], pair) == "writes");
  CHECK(use_of<referring>(v[2], pair).empty());
  owning record{"a", {1}};
  CHECK(use_of<owning&>(record.values[0], record) == "writes");
  CHECK(use_of<owning&>(v[0], record).empty());

  counted counts{};
  CHECK(use_of<counted&>(counts.plain, counts) == "writes");
  CHECK_FALSE(waits(taking<counted&>(counts), taking<std::atomic<int>&>(counts.hits)));
  std::vector<std::atomic<int>> bins(4);
  std::latch latch(1);
  std::mutex mutex;
  CHECK_FALSE(waits(taking<std::span<std::atomic<int>>>(bins), taking<decltype(bins)&>(bins)));
  CHECK_FALSE(waits(taking<std::latch&>(latch), taking<std::latch*>(&latch)));
  CHECK_FALSE(waits(taking<std::mutex&>(mutex), taking<std::mutex&>(mutex)));
}

TEST_CASE("what may point anywhere is taken to, unless its type says otherwise") {
  std::vector<int> v(3);
  int apart = 0;
  CHECK(use_of<int*>(apart, v.data()) == "writes");
  CHECK(use_of<const void*>(apart, v.data()) == "reads");
  CHECK(use_of<int*>(apart, nullptr).empty());
  CHECK(use_of<incomplete*>(apart, reinterpret_cast<incomplete*>(v.data())) == "writes");
  CHECK(use_of<std::vector<int>::iterator>(apart, v.begin()) == "writes");
  CHECK(use_of<with_union>(apart, with_union{}) == "writes");
  CHECK(use_of<secret_view>(apart, secret_view(v.data())) == "writes");
  CHECK(use_of<honest_view>(v[0], honest_view(v.data())) == "writes");
  CHECK(use_of<honest_view>(v[1], honest_view(v.data())) == "reads");
  CHECK(use_of<honest_view>(v[2], honest_view(v.data())).empty());
  std::mt19937_64 random;
  CHECK(use_of<std::mt19937_64&>(apart, random).empty());
  CHECK(use_of<with_array>(apart, with_array{}).empty());
  CHECK(use_of<std::chrono::seconds>(apart, std::chrono::seconds(1)).empty());
  CHECK(use_of<std::string_view>(apart, "text").empty());
}

TEST_CASE("tiles of one matrix, and slices of one buffer, are independent") {
  using view = ec::lib::matrix_view<int>;
  std::vector<int> v(64);
  const view whole{v.data(), 8, 8};
  const auto tile = [&](std::size_t i, std::size_t j) {
    return taking<view>(whole.part(i, j, 4, 4));
  };
  CHECK_FALSE(waits(tile(0, 0), tile(0, 4)));
  CHECK_FALSE(waits(tile(4, 0), tile(1, 4)));
  CHECK(waits(tile(0, 0), tile(3, 3)));
  ec::buffer<int> data(8);
  using slice = ec::buffer_view<int>;
  CHECK_FALSE(waits(taking<slice>(data.slice(0, 4)), taking<ints>(data.slice(4, 4))));
  CHECK(waits(taking<const ec::buffer<int>&>(data), taking<slice>(data.slice(4, 4))));
  CHECK(use_of<const_ints>(data.write()[7], data) == "reads");
}

TEST_CASE("two regions overlap just if they share a byte") {
  std::minstd_rand random(1);
  const auto any = [&](std::bitset<256>& bytes) {
    ec::detail::region made{random() % 60, 1 + (random() % 6)};
    if (random() % 4 != 0) made.stride = 7 + (random() % 3), made.count = 2 + (random() % 6);
    for (std::size_t i = 0; i < made.count * made.length; ++i)
      bytes.set(made.first + (i / made.length * made.stride) + (i % made.length));
    return made;
  };
  int wrong = 0;
  for (int i = 0; i < 50'000; ++i) {
    std::bitset<256> a;
    std::bitset<256> b;
    const bool said = overlap(any(a), any(b));
    wrong += said != (a & b).any() ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a tracker forgets calls that have ended, and takes each once") {
  int value = 0;
  const auto call = [&] { return ec::bundle_of<calls::lasting>().bind(2, value, [] {}); };
  ec::tracker tracker;
  const auto first = call();
  CHECK(tracker.add(first).empty());
  CHECK_THROWS_AS((void)tracker.add(first), std::invalid_argument);
  first.run();
  const auto second = call();
  CHECK(tracker.add(second).empty());
  CHECK(tracker.add(call()) == std::vector<std::size_t>{1});
}

}  // namespace
