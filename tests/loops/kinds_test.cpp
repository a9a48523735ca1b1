// Kinds of nest that need more than affine addresses and sums.
#include <cmath>
#include <cstring>
#include <ec/cpu.hpp>
#include <ec/setting.hpp>
#include <numeric>
#include <random>

#include "tests/loops/toolchain.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace test;

const words optimised{"-O3"};
const words targets{"-O3", "-mllvm", "-ec-loops-targets=plain,avx2"};

words with(words flags, const words& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

std::string remarks_on(const std::string& text, const words& flags = {}) {
  return compile(scratch(), "f.c", text,
                 with({"-O3", "-c", "-w", "-Rpass=ec-loops", "-Rpass-missed=ec-loops"}, flags))
      .err;
}

std::vector<double> random_doubles(std::size_t count) {
  std::mt19937 random(1);
  std::vector<double> values(count);
  for (double& each : values) each = std::uniform_real_distribution(-1.0, 1.0)(random);
  return values;
}

}  // namespace

TEST_CASE("rows of a sparse matrix are shared out, in a function that is inlined too") {
  const std::string text = R"(
    static inline void rows(int n, const int* restrict start, const int* restrict column,
                            const double* restrict v, double* restrict out) {
      for (int r = 0; r < n; r++) {
        double s = 0;
        for (int j = start[r]; j < start[r + 1]; j++) s += v[column[j]];
        out[r] = s;
      }
    }
    void f(int n, const int* start, const int* column, const double* v, double* out) {
      rows(n, start, column, v, out);
    })";
  constexpr int n = 1000;
  std::vector<int> start{0};
  for (int r = 0; r < n; ++r) start.push_back(start.back() + (r % 7));
  std::vector<int> column(static_cast<std::size_t>(start.back()));
  std::iota(column.rbegin(), column.rend(), 0);
  const auto values = random_doubles(column.size());
  const auto results = [&](bool plain) {
    std::vector<double> out(n, 9);
    library(text, plain ? optimised : targets, plain)
        .get<void(int, const int*, const int*, const double*, double*)>("f")(
            n, start.data(), column.data(), values.data(), out.data());
    return out;
  };
  const only_offload forced("threads");
  const tally seen;
  CHECK((results(false) == results(true)));
  CHECK(seen.last == "loop_threads");
}

TEST_CASE("a restrict that holds only within an iteration proves nothing") {
  CHECK(remarks_on(R"(
    static inline void one(double* restrict to, const double* restrict from) { *to = *from + 1; }
    void f(int n, const int* k, double* a, double* b) {
      for (int i = 0; i < n; i++) one(a + i, b + k[i]);
    })") == has("may be of what the loop writes"));
}

TEST_CASE("a maximum has the original's bits, among NaNs and zeros of both signs") {
  const library loaded(R"(
    double most(const double* v, int n, double m) {
      for (int i = 0; i < n; i++) if (v[i] > m) m = v[i];
      return m;
    })",
                       targets);
  const only_offload forced("threads");
  const tally seen;
  std::vector<double> v(10'000, -1);
  const auto most = [&](double start) {
    return loaded.get<double(const double*, int, double)>("most")(v.data(), 10'000, start);
  };
  v[10] = v[9'999] = NAN;
  v[3'000] = -0.0;
  v[8'000] = 0.0;
  CHECK((most(-5) == 0 && std::signbit(most(-5))));
  CHECK(std::isnan(most(NAN)));
  CHECK(most(7) == 7);
  v[9'000] = 3;
  CHECK(most(-5) == 3);
  CHECK(seen.runs.size() == 1);
  CHECK(seen.last == "loop_threads");
}

TEST_CASE("other reductions of reals are taken with leave") {
  const auto loop = [](const std::string& before, const std::string& body) {
    return "double f(double* v, int n) { double m = 1; int at = 0;\n" + before +
           "\nfor (int i = 0; i < n; i++) " + body + "\nreturn m + at; }";
  };
  for (const char* body : {"m = m < v[i] ? m : v[i];", "if (v[i] >= m) m = v[i];",
                           "m = __builtin_fmax(m, v[i]);", "m += v[i];"}) {
    CAPTURE(body);
    CHECK(remarks_on(loop("", body)) != has("made the bundle"));
    CHECK(remarks_on(loop("", body), {"-ffast-math"}) == has("made the bundle"));
  }
  CHECK(remarks_on(loop("#pragma omp simd reduction(+:m)", "m += v[i];"), {"-fopenmp-simd"}) ==
        has("made the bundle"));
  CHECK(remarks_on(loop("", "if (v[i] > m) m = v[i], at = i;"), {"-ffast-math"}) !=
        has("made the bundle"));
}

TEST_CASE("a remark has the line of the access, though that was inlined") {
  CHECK(remarks_on(R"(static void step(double* a, int i) {
      a[i] = a[i + 9] * 2;
    }
    static void smear(double* a, int n) { for (int i = 0; i < n; i++) step(a, i); }
    void run(double* a, int n) { smear(a, n); })") ==
        has("the write at line 2 meets the read at line 2"));
}

TEST_CASE("inner loops are tried once the nest has failed its check, and not before") {
  const std::string text = R"(
    void f(double* out, const double* in, int width, int height) {
      for (int y = 1; y < height; y++)
        for (int x = 1; x < width - 1; x++)
          out[y * width + x] = in[(y - 1) * width + x - 1] - in[(y - 1) * width + x + 1];
    })";
  using function = void(double*, const double*, int, int);
  const library loaded(text, targets);
  const only_offload forced("threads");
  const auto in = random_doubles(500 * 11);
  auto made = in;
  auto expected = in;
  tally seen;
  std::vector<double> apart(in.size());
  loaded.get<function>("f")(apart.data(), in.data(), 500, 11);
  CHECK((std::exchange(seen.runs, {}) == std::map<std::string, int>{{"loop_threads", 1}}));
  loaded.get<function>("f")(made.data(), made.data(), 500, 11);
  CHECK((seen.runs == std::map<std::string, int>{{"loop_original", 1}, {"loop_threads", 10}}));
  library(text, optimised, true).get<function>("f")(expected.data(), expected.data(), 500, 11);
  CHECK((made == expected));
}

TEST_CASE("a product has the original's bits in lanes and in tiles, whatever overlaps" *
          doctest::skip(!ec::cpu.avx2)) {
  const std::string text = R"(
    void f(double (*c)[100], double (*a)[100], double (*b)[100], long n) {
      for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
          c[i][j] = 0;
          for (long k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j] / 64;
        }
    })";
  const library plain(text, optimised, true);
  const library loaded(text, targets);
  const only_offload forced("vector");
  tally seen;
  for (const char* threads : {"never", "0"}) {
    ec::set("loops.threads", threads);
    for (const std::size_t apart : {0U, 1U, 20'000U}) {
      for (const long n : {1, 3, 33, 100}) {
        const auto results = [&](const library& from) {
          auto cells = random_doubles(30'000);
          from.get<void(double*, double*, double*, long)>("f")(&cells[apart], cells.data(),
                                                               &cells[10'000], n);
          return cells;
        };
        CHECK((results(loaded) == results(plain)));
      }
    }
  }
  CHECK(seen.runs["loop_tiled"] > 0);
  CHECK(seen.runs["loop_tiled_threads"] > 0);
  CHECK(seen.runs["loop_lanes"] > 0);
  CHECK(seen.runs["loop_lanes_threads"] > 0);
}

TEST_CASE("only a nest whose innermost loop must go in order gets lanes") {
  const auto nest = [](const std::string& body) {
    return remarks_on(
        "void f(int n, double (*c)[999], double (*a)[999], int (*m)[999], int* s) {"
        "for (int i = 0; i < n; i++) {" +
        body + "}}");
  };
  CHECK(nest("for (int j = 1; j < n; j++) c[i][j] = c[i][j - 1] / a[i][j];") == has(", lanes"));
  CHECK(nest("c[0][i] = c[1][i] = 0; for (int j = 0; j < n; j++) c[0][i] += a[i][j], c[1][i] -= "
             "a[j][i];") == has(", lanes"));
  CHECK(nest("int t = 0; for (int j = 0; j < n; j++) t += m[j][i]; s[i] = t;") == has(", lanes"));
  CHECK(nest("int t = 0; for (int j = 0; j < n; j++) t += m[i][j]; s[i] = t;") != has(", lanes"));
  CHECK(nest("for (int j = 0; j < n; j++) c[i][j] *= 2;"
             "for (int k = 0; k < n; k++) for (int j = 0; j < n; j++) c[i][j] += a[i][k] * "
             "a[k][j];") != has(", lanes"));
  CHECK(nest("for (int j = 1; j < n; j++) m[i][j] += m[i][j - 1];") != has(", lanes"));
  // Each iteration would take its own way.
  CHECK(nest("for (int j = 1; j < i; j++) c[i][j] = c[i][j - 1] / a[i][j];") != has(", lanes"));
}

TEST_CASE("a nest on which Polly would take hours is not tiled") {
  const std::string remarks = remarks_on(R"(
    void f(double* a, double* b, double* c, int n, int s, int t) {
      for (int i = 0; i < n; ++i)
        for (int j = 0; j < 70; ++j) {
          double x = c[j * 330 + i + t];
          for (int k = 0; k < (t & 7); ++k)
            if (t & 1) x = x * 0.3 + b[2 * (i * s + j) + k + t] + b[2 * j + k];
          a[i * 330 + j] = x;
        }
    })");
  CHECK(remarks == has("made the bundle"));
  CHECK(remarks != has("tiled"));
}

TEST_CASE("a loop that is skipped costs nothing, however long it would be") {
  const library loaded(R"(
    void f(double* c, const double* b, long n, long columns, int does) {
      for (long i = 0; i < n; i++) {
        if (!does) continue;
        for (long j = 0; j < columns; j++) {
          double s = 0;
          for (long k = 0; k < n; k++) s += b[k * columns + j];
          c[i * columns + j] = s;
        }
      }
    })",
                       {"-O2"});
  const only_offload forced("vector");
  double cell = 7;
  for (const long columns : {-5L, 1L << 40})
    loaded.get<void(double*, const double*, long, long, int)>("f")(&cell, nullptr, 4, columns, 0);
  CHECK(cell == 7);
}

TEST_CASE("a nest tries its own loop, unless a setting has chosen") {
  const library loaded("void f(float* a, int n) { for (int i = 0; i < n; i++) a[i] /= 1.001f; }",
                       targets);
  std::vector<float> values(4'000'000, 1);
  const auto originals = [&] {
    tally seen;
    for (int call = 0; call < 100; ++call)
      loaded.get<void(float*, int)>("f")(values.data(), 4'000'000);
    return seen.runs["loop_original"];
  };
  CHECK(originals() > 0);
  const only_offload forced("threads");
  CHECK(originals() == 0);
}
