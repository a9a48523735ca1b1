// Staged code means what the same plain code would.
#include <sys/mman.h>

#include <ec/introspect.hpp>
#include <numeric>

#include "tests/specialize/bundles.hpp"
#include "tests/specialize/support.hpp"
#include "tests/support/check.hpp"

namespace gen = ec::gen;
using gen::specialize;
using test::run_now;
using ints = std::vector<int>;

namespace {

ints counting(std::size_t size) {
  ints values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Floats that end where a page that cannot be touched begins.
struct fenced {
  static constexpr std::size_t page = 1 << 16;
  void* start = mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::span<float> all{static_cast<float*>(start), page / sizeof(float)};

  fenced() { mprotect(all.data() + all.size(), page, PROT_NONE); }
  ~fenced() { munmap(start, 2 * page); }
};

}  // namespace

TEST_CASE("a filter of any length touches only its own elements") {
  const auto& fir = ec::bundle_of<made::fir>();
  const std::vector<float> taps{2, 0, -1, 1};
  const fenced in;
  const fenced out;
  std::iota(in.all.begin(), in.all.end(), 0.0F);
  for (std::size_t size = 0; size <= 70; ++size) {
    std::ranges::fill(out.all.last(size + 1), -1.0F);
    const auto from = in.all.last(size + 3);
    fir.call(fir.find("fir_generated"), from, taps, out.all.last(size));
    std::vector<float> expected{-1};
    for (std::size_t i = 0; i < size; ++i) expected.push_back((2 * from[i]) + 1);
    CHECK(std::ranges::equal(out.all.last(size + 1), expected));
  }
}

TEST_CASE("a loop that updates in place, or sums, runs each turn once") {
  const auto code = [](gen::span<int> values) {
    gen::for_each(values.size(), [&](gen::index i) { values[i]++; });
    return gen::sum(values.size(), [&](gen::index i) { return values[i] * 0.5; });
  };
  for (const std::size_t size : {0U, 1U, 15U, 16U, 17U, 100U}) {
    ints values = counting(size);
    CHECK(run_now<double>(specialize(code).call(values)) ==
          static_cast<double>(size * (size + 1)) / 4);
  }
}

TEST_CASE("a long sum of floats loses no more than a short one") {
  const auto code = [](gen::span<const float> values, gen::value<int> count) {
    return gen::sum(count, [&](gen::index i) { return values[i & 1]; });
  };
  const std::vector values{0.1F, 0.3F};
  for (const int count : {1024, 1026, 50'000'000}) {
    CHECK(run_now<float>(specialize(code).call(values, count)) ==
          doctest::Approx(0.2 * count).epsilon(2e-6));
  }
  CHECK(run_now<float>(specialize(code).call(values, -5)) == 0);
}

TEST_CASE_TEMPLATE("a multiplication and an addition are fused in fma, and nowhere else", T, float,
                   double) {
  const auto code = [](T factor, gen::span<const T> in, gen::span<T> apart, gen::span<T> fused) {
    gen::for_each(in.size(), [&](gen::index i) {
      apart[i] = (factor * in[i]) - 1;
      fused[i] = gen::fma(factor, in[i], T{-1});
    });
  };
  const T tenth = static_cast<T>(0.1);
  const std::vector<T> in(67, 10);
  std::vector<T> apart(in.size(), 7);
  std::vector<T> fused(in.size(), 7);
  run_now(specialize(code, tenth).call(in, apart, fused));
  CHECK(apart == std::vector<T>(in.size(), 0));
  CHECK(fused == std::vector(in.size(), std::fma(tenth, T{10}, T{-1})));
}

TEST_CASE("loads and stores keep their order, and a copy of an element is only a copy") {
  const auto code = [](gen::span<int> v) {
    auto first = v[0];
    v[0] = v[1];
    v[1] = first;
    first += 100;
    v[2] = v[0] + first;
    gen::for_each(2, [&](gen::index i) { v[i + 3] = v[2]; });
    v[2] = 0;
    v[4] -= v[3] - 1;
  };
  ints values{1, 2, 3, 4, 5};
  run_now(specialize(code).call(values));
  CHECK(values == ints{2, 1, 0, 103, 1});
}

TEST_CASE("a fold carries its state, also within a vectorised loop") {
  const auto code = [](gen::span<int> out, gen::value<int> steps) {
    gen::for_each(out.size(), [&](gen::index i) {
      const std::array start{gen::cast<int>(i), gen::value<int>(1)};
      out[i] = gen::fold(steps, start, [](const auto& pair, gen::index /*turn*/) {
        return std::array{pair[1], pair[0] + pair[1]};
      })[0];
    });
  };
  ints out(37);
  run_now(specialize(code).call(out, 5));
  CHECK(out[0] == 5);
  CHECK(out[36] == (3 * 36) + 5);
  run_now(specialize(code).call(out, -1));
  CHECK(out == counting(37));
}

TEST_CASE("loops nest, with bounds that differ by turn, and indices that gather and scatter") {
  const auto code = [](gen::span<const int> in, gen::span<int> sums, gen::span<int> transposed,
                       gen::index side) {
    gen::for_each(sums.size(), [&](gen::index i) {
      sums[i] = gen::sum(i, [&](gen::index j) { return in[j]; });
    });
    gen::for_each(side, [&](gen::index row) {
      const auto line = in.subspan(row * side, side);
      gen::for_each(line.size(),
                    [&](gen::index i) { transposed[(i * side) + row] = line[side - 1 - i]; });
    });
  };
  const ints in = counting(19 * 19);
  ints sums(40);
  ints transposed(in.size());
  run_now(specialize(code).call(in, sums, transposed, 19U));
  for (std::size_t i = 0; i < sums.size(); ++i) CHECK(2 * sums[i] == i * (i - 1));
  for (std::size_t i = 0; i < in.size(); ++i)
    REQUIRE(transposed[i] == (i % 19 * 19) + 18 - (i / 19));
}

TEST_CASE("nothing is loaded for a loop that has no turns") {
  const auto code = [](gen::span<const int> in, gen::span<int> out) {
    gen::for_each(out.size(), [&](gen::index i) { out[i] = in[0]; });
    return out.size();
  };
  CHECK(run_now<std::size_t>(specialize(code).call(std::span<const int>(), std::span<int>())) == 0);
}

TEST_CASE("the functions of <cmath> agree with it") {
  const auto code = [](gen::span<const double> in, gen::span<double> out) {
    gen::for_each(in.size(), [&](gen::index i) {
      out[i] = gen::pow(gen::sqrt(gen::abs(in[i])), gen::round(in[i])) /
               gen::exp(gen::cast<float>(gen::floor(in[i])));
    });
  };
  const std::vector<double> in{-2.5, -1, 0.4, 0.5, 1.5, 2, 3, 4.25, 5, 6, 7};
  std::vector<double> out(in.size());
  run_now(specialize(code).call(in, out));
  for (std::size_t i = 0; i < in.size(); ++i) {
    CHECK(out[i] == gen::pow(std::sqrt(std::abs(in[i])), std::round(in[i])) /
                        gen::exp(static_cast<float>(std::floor(in[i]))));
  }
}

TEST_CASE_TEMPLATE("rint takes halves to the even side", T, float, double) {
  const auto code = [](gen::span<const T> in, gen::span<short> whole, gen::span<T> real) {
    gen::for_each(in.size(), [&](gen::index i) {
      whole[i] = gen::rint(in[i]);
      real[i] = gen::rint(-in[i]);
    });
  };
  std::vector<T> in(70);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = (static_cast<T>(i) / 4) - 9;
  for (const std::size_t size : {3U, 70U}) {
    std::vector<short> whole(size);
    std::vector<T> real(size);
    run_now(specialize(code).call(std::span(in).first(size), whole, real));
    for (std::size_t i = 0; i < size; ++i) {
      CHECK(whole[i] == std::rint(in[i]));
      CHECK(real[i] == std::rint(-in[i]));
    }
  }
}

TEST_CASE("each kind of part of a key reaches the code, and tells keys apart") {
  struct size {
    short width, height;
  };
  const auto code = [](std::span<const char> text, gen::value_range<int> range, size box,
                       std::span<const short> more, gen::value<int> x) {
    return gen::clamp(x, range.low, range.high) + (box.width * box.height) + more[2] + text.back();
  };
  const auto with = [&](std::string_view text, int high) {
    return run_now<int>(specialize(code, text, gen::value_range{0, high}, size{2, 3},
                                   std::array<short, 3>{1, 2, 30})
                            .call(1000));
  };
  CHECK(with("0123456", 255) == 255 + 36 + '6');
  CHECK(with("0123457", 255) == 255 + 36 + '7');
  CHECK(with("0123457", 100) == 100 + 36 + '7');
}
