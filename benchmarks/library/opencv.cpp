// The filters beside OpenCV, which has its default threads.
#include <ec/lib/convolve.hpp>
#include <ec/lib/edges.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/lib/match_template.hpp>
#include <ec/lib/median_filter.hpp>
#include <opencv2/imgproc.hpp>

#include "benchmarks/library/rounds.hpp"
#include "variants/common/samples.hpp"

namespace bench {
namespace {

using ec::lib::image_view;
using ec::lib::detail::grid;
using ec::lib::detail::random_grid;
using byte = std::uint8_t;

std::mt19937_64 seeded(1);

template <class T>
cv::Mat as_mat(grid<T>& image) {
  return cv::Mat_<T>(static_cast<int>(image.height), static_cast<int>(image.width),
                     image.cells.data());
}

template <class T>
struct pictures {
  explicit pictures(std::size_t width = 1024, std::size_t height = 768)
      : in(random_grid<T>(width, height, seeded)), ours(in), theirs(in) {}

  grid<T> in;
  grid<T> ours;
  grid<T> theirs;
  image_view<const T> from = in;
  image_view<T> to = ours;
  cv::Mat source = as_mat(in);
  cv::Mat target = as_mat(theirs);
};

bool convolution() {
  pictures<float> p(1'000'000, 1);
  auto kernel = random_grid<float>(256, 1, seeded);
  auto mirrored = kernel;
  std::ranges::reverse(mirrored.cells);
  const bool met = compare(
      "convolve, 1M by 256",
      {plain_call<ec::lib::convolve>(std::span(p.in.cells), std::span(kernel.cells),
                                     std::span(p.ours.cells)),
       {"OpenCV's filter2D",
        [&] {
          cv::filter2D(p.source, p.target, -1, as_mat(mirrored), {-1, -1}, 0, cv::BORDER_REPLICATE);
        }}},
      {0.5});
  require_same(p.ours.cells, p.theirs.cells, 1e-3);
  return met;
}

bool median(int window, double target) {
  pictures<byte> p;
  const bool met = compare("median_filter, 1024x768, window " + std::to_string(window),
                           {plain_call<ec::lib::median_filter>(p.from, p.to, window),
                            {"OpenCV", [&] { cv::medianBlur(p.source, p.target, window); }}},
                           {target});
  require_same(p.ours.cells, p.theirs.cells);
  return met;
}

template <class T>
bool filter(std::size_t side, bool is_gaussian) {
  using kernel_view = ec::lib::matrix_view<const float>;
  constexpr void (*filter2d)(image_view<const T>, image_view<T>, kernel_view) = ec::lib::filter2d;
  pictures<T> p;
  auto kernel = random_grid<float>(side, side, seeded);
  const cv::Mat bell = cv::getGaussianKernel(static_cast<int>(side), 1.3, CV_32F);
  if (is_gaussian) cv::Mat(bell * bell.t()).copyTo(as_mat(kernel));
  const auto theirs = [&] {
    if (is_gaussian)
      return cv::sepFilter2D(p.source, p.target, -1, bell, bell, {-1, -1}, 0, cv::BORDER_REPLICATE);
    cv::filter2D(p.source, p.target, -1, as_mat(kernel), {-1, -1}, 0, cv::BORDER_REPLICATE);
  };
  const bool met =
      compare(cv::format("filter2d, 1024x768 %s, %s %zux%zu", sizeof(T) == 1 ? "bytes" : "floats",
                         is_gaussian ? "Gaussian" : "dense", side, side),
              {plain_call<filter2d>(p.from, p.to, kernel_view(kernel)),
               {is_gaussian ? "OpenCV's sepFilter2D" : "OpenCV's filter2D", theirs}},
              {1});
  require_same(p.ours.cells, p.theirs.cells, sizeof(T) == 1 ? 1 : 1e-4);
  return met;
}

/// OpenCV has no one call for the strength of edges, so it is timed on the gradients alone.
bool edges() {
  pictures<byte> p;
  cv::Mat across;
  cv::Mat down;
  const auto require_same_strength = [&] {
    cv::convertScaleAbs(cv::abs(across) + cv::abs(down), p.target);
    require_same(p.ours.cells, p.theirs.cells);
  };
  const bool sobel =
      compare("sobel, 1024x768",
              {plain_call<ec::lib::sobel>(p.from, p.to),
               {"OpenCV's spatialGradient",
                [&] { cv::spatialGradient(p.source, across, down, 3, cv::BORDER_REPLICATE); }}},
              {1});
  require_same_strength();
  const cv::Matx13f flat(1, 1, 1);
  const cv::Matx13f slope(-1, 0, 1);
  const auto gradients = [&] {
    cv::sepFilter2D(p.source, across, CV_16S, slope, flat, {-1, -1}, 0, cv::BORDER_REPLICATE);
    cv::sepFilter2D(p.source, down, CV_16S, flat, slope, {-1, -1}, 0, cv::BORDER_REPLICATE);
  };
  const bool prewitt = compare(
      "prewitt, 1024x768",
      {plain_call<ec::lib::prewitt>(p.from, p.to), {"OpenCV's sepFilter2D", gradients}}, {1});
  require_same_strength();
  return sobel && prewitt;
}

bool matching() {
  auto image = random_grid<byte>(640, 480, seeded);
  auto pattern = random_grid<byte>(17, 17, seeded);
  auto ours = random_grid<std::uint32_t>(624, 464, seeded);
  auto theirs = ours;
  const auto& bundle = ec::bundle_of<ec::lib::match_template>();
  const ec::variant reference = bundle.find("match_portable");
  const bool met =
      compare("match_template, 17x17 in 640x480",
              {plain_call<ec::lib::match_template>(image_view<const byte>(image),
                                                   image_view<const byte>(pattern),
                                                   image_view<std::uint32_t>(ours)),
               {"the reference", [&] { bundle.call(reference, image, pattern, theirs); }}},
              {0.1});
  require_same(ours.cells, theirs.cells);
  return met;
}

}  // namespace

bool against_opencv() {
  std::vector<bool> met{convolution(), median(3, 1), median(5, 1), median(7, 1.0 / 3),
                        median(15, 0)};
  for (const std::size_t side : {3U, 5U, 7U}) {
    for (const bool is_gaussian : {false, true}) {
      met.insert(met.end(), {filter<byte>(side, is_gaussian), filter<float>(side, is_gaussian)});
    }
  }
  met.insert(met.end(), {filter<float>(21, false), edges(), matching()});
  return std::ranges::count(met, false) == 0;
}

}  // namespace bench
