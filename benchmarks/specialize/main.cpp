// Generated kernels beside generic code and OpenCV; what compiling and finding them costs; and when
// they break even.
#include <malloc.h>

#include <cstdio>
#include <ec/introspect.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/lib/median_filter.hpp>
#include <ec/lib/sort.hpp>
#include <ec/resources.hpp>
#include <opencv2/imgproc.hpp>

#include "base/clock.hpp"
#include "benchmarks/race.hpp"
#include "benchmarks/ratios.hpp"
#include "benchmarks/specialize/generic.hpp"
#include "benchmarks/specialize/lookups.hpp"
#include "examples/specialize/pipeline.hpp"
#include "variants/common/samples.hpp"

namespace {

namespace gen = ec::gen;
using bench::compare;
using bench::judge;
using ec::detail::now;
using ec::lib::image_view;
using ec::lib::detail::grid;
using ec::lib::detail::random_grid;
using byte = std::uint8_t;
using weights = ec::lib::matrix_view<const float>;

constexpr std::size_t width = 1024;
constexpr std::size_t height = 768;
std::mt19937_64 seeded(1);

template <class T>
constexpr void (*filter2d)(image_view<const T>, image_view<T>, weights) = ec::lib::filter2d;

void set_mode(gen::mode wanted) { gen::configure({.mode = wanted}); }

bench::contender in_mode(const char* name, gen::mode wanted, const std::function<void()>& call) {
  return {name, call, [=] { set_mode(wanted); }};
}

template <class T>
cv::Mat as_mat(grid<T>& image) {
  return cv::Mat_<T>(static_cast<int>(image.height), static_cast<int>(image.width),
                     image.cells.data());
}

grid<float> arbitrary_weights(std::size_t side) {
  auto kernel = random_grid<float>(side, side, seeded);
  for (float& each : kernel.cells) each = (each + 0.25F) * 4 / static_cast<float>(side * side);
  return kernel;
}

bool pipeline() {
  const auto frame = random_grid<byte>(width, height, seeded).cells;
  smoothing::edge_pipeline edges{width, height};
  const auto ours = [&] { edges.run(frame, filter2d<byte>); };
  return compare("the pipeline",
                 {in_mode("generated kernels", gen::mode::blocking, ours),
                  {"the generic convolution", [&] { edges.run(frame, peer::convolve); }},
                  in_mode("the library without generators", gen::mode::off, ours)},
                 {1 / 6.0, 0});
}

template <class T>
bool beside_opencv(std::size_t side) {
  auto in = random_grid<T>(width, height, seeded);
  auto ours = in;
  auto theirs = in;
  auto kernel = arbitrary_weights(side);
  const auto call = [&] { filter2d<T>(in, ours, kernel); };
  const auto by_opencv = [&] {
    cv::filter2D(as_mat(in), as_mat(theirs), -1, as_mat(kernel), {-1, -1}, 0, cv::BORDER_REPLICATE);
  };
  const bool met = compare(
      "filter2d, " + std::to_string(side) + " square, " + (sizeof(T) == 1 ? "bytes" : "floats"),
      {in_mode("the generated kernel", gen::mode::blocking, call),
       {"OpenCV", by_opencv},
       in_mode("the library without generators", gen::mode::off, call),
       {"copying the image", [&] { std::ranges::copy(in.cells, theirs.cells.begin()); }}},
      {0.5, 0, 0});
  by_opencv();
  set_mode(gen::mode::blocking);
  call();
  if (cv::norm(as_mat(ours), as_mat(theirs), cv::NORM_INF) > (sizeof(T) == 1 ? 1 : 1e-3))
    throw std::logic_error("the results differ");
  return met;
}

template <class Action>
double seconds_of(const Action& action) {
  const double start = now();
  action();
  return now() - start;
}

/// This goes first, while LLVM is not loaded.
bool compiling() {
  auto in = random_grid<byte>(width, height, seeded);
  auto out = in;
  const auto one = [&] {
    auto kernel = arbitrary_weights(3);
    return 1e3 * seconds_of([&] { ec::bundle_of<filter2d<byte>>().prepare(in, out, kernel); });
  };
  judge("loading LLVM", 1e3 * seconds_of(gen::has_compiler), 0, " ms");
  const bool met = judge("compiling the first 3x3 kernel", one(), 30, " ms");
  std::vector<double> times(21);
  std::ranges::generate(times, one);
  std::ranges::sort(times);
  return judge("  and the median of later ones", times[10], 30, " ms") && met;
}

bool finding() {
  set_mode(gen::mode::blocking);
  const std::vector<float> nine = arbitrary_weights(3).cells;
  const auto thousand = [](auto call) {
    return [=] {
      for (int i = 0; i < 1000; ++i) call();
    };
  };
  const bench::contender direct{"direct calls", thousand([] { lookups::direct(1, 2); })};
  const bool met =
      compare("1,000 cached calls",
              {{"a key of one number", thousand([] { lookups::by_number(1, 2); })}, direct}, {15});
  return compare(
             "1,000 cached calls",
             {{"a key of nine floats", thousand([&] { lookups::by_weights(1, nine); })}, direct},
             {15}) &&
         met;
}

bool new_keys() {
  auto in = random_grid<byte>(64, 64, seeded);
  auto out = in;
  auto kernel = arbitrary_weights(3);
  const auto calls = [&] {
    for (int i = 0; i < 100; ++i) {
      kernel.cells[0] = std::nextafter(kernel.cells[0], 1e9F);
      filter2d<byte>(in, out, kernel);
    }
  };
  const bool met = compare("100 calls of filter2d on 64x64, with ever-new weights",
                           {in_mode("the default mode", gen::mode::background, calls),
                            in_mode("no generators", gen::mode::off, calls)},
                           {1.05});
  set_mode(gen::mode::background);
  const std::size_t heap = mallinfo2().uordblks + gen::current_statistics().bytes;
  constexpr int keys = 10'000'000;
  const double taken = seconds_of([] {
    for (int key = 3; key < keys; ++key) lookups::by_number(1, key);
  });
  const auto growth = static_cast<double>(mallinfo2().uordblks + gen::current_statistics().bytes) -
                      static_cast<double>(heap);
  judge("  an empty call with a new key", 1e9 * taken / keys, 0, " ns");
  return judge("  growth over 10M of those", growth, 1024, " bytes") && met;
}

/// Against the variant that would run without it, and against the portable one.
template <auto Function, class... Args>
void break_even(const std::string& what, const std::function<void()>& reset, Args... args) {
  const auto& bundle = ec::bundle_of<Function>();
  const std::vector<ec::variant> all = bundle.variants();
  const ec::variant generator =
      *std::find_if(all.rbegin(), all.rend(), [](const ec::variant& each) {
        return std::ranges::count(each.traits(), "ec::generator") != 0;
      });
  const ec::variant portable = *std::ranges::find_if(
      all, [](const ec::variant& each) { return each.name().ends_with("_portable"); });
  gen::configure({.mode = gen::mode::off, .max_kernels = 1});
  const ec::variant next = bundle.select(args...);
  set_mode(gen::mode::blocking);
  const auto before = gen::current_statistics().compile_time;
  bundle.call(generator, args...);
  const double compiling = (gen::current_statistics().compile_time - before).count();
  const auto by = [&](const ec::variant& which) {
    return bench::contender{which.name(), [=] { bundle.call(which, args...); }, reset};
  };
  const std::vector<double> times = bench::race({by(generator), by(next), by(portable)}, 0.5);
  std::printf("%s: compiled in %.0f ms, and takes %.4g us\n", what.c_str(), compiling * 1e3,
              times[0] * 1e6);
  for (const std::size_t i : {1U, 2U}) {
    const std::string calls =
        times[i] > times[0]
            ? "after " + std::to_string(std::lround(std::ceil(compiling / (times[i] - times[0])))) +
                  " calls"
            : "never";
    std::printf("  breaks even with %s, at %.4g us: %s\n",
                (i == 1 ? next : portable).name().c_str(), times[i] * 1e6, calls.c_str());
  }
}

void breaking_even() {
  auto in = random_grid<byte>(width, height, seeded);
  auto out = in;
  const image_view<const byte> from = in;
  const image_view<byte> to = out;
  break_even<filter2d<byte>>("filter2d, Gaussian", nullptr, from, to,
                             weights{smoothing::edge_pipeline::gaussian, 3, 3});
  for (const std::size_t side : {3U, 5U}) {
    auto kernel = arbitrary_weights(side);
    break_even<filter2d<byte>>("filter2d, " + std::to_string(side) + " square", nullptr, from, to,
                               weights(kernel));
  }
  break_even<ec::lib::median_filter>("median_filter, window 11", nullptr, from, to, 11);
  for (const std::size_t length : {24U, 64U}) {
    constexpr void (*sort)(std::span<std::int64_t>) = ec::lib::sort;
    std::vector<std::int64_t> values(length);
    const auto shuffle = [&] {
      std::ranges::generate(values, [] { return static_cast<std::int64_t>(seeded()); });
    };
    break_even<sort>("sort, " + std::to_string(length) + " int64", shuffle, std::span(values));
  }
}

}  // namespace

int main() {
  // All on one core, as the peers are.
  const ec::resource_limit one_core{{"cores", 1}};
  cv::setNumThreads(1);
  bool met = compiling();
  if (!gen::has_compiler()) {
    std::puts("SKIPPED: there is no LLVM");
    return 77;
  }
  met = pipeline() && met;
  for (const std::size_t side : {3U, 5U}) {
    met = beside_opencv<byte>(side) && met;
    met = beside_opencv<float>(side) && met;
  }
  met = finding() && met;
  met = new_keys() && met;
  breaking_even();
  return met ? 0 : 1;
}
