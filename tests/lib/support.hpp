// Runs a case on every variant of a bundle, and shows at the end that each has had one.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <ec/introspect.hpp>
#include <ec/lib/views.hpp>
#include <random>
#include <set>

#include "tests/support/check.hpp"

namespace test {

/// A variant with a device must run if NEEDS names its kind, and OpenBLAS if it is installed.
inline bool is_expected(std::string_view variant) {
  const std::string_view kind = variant.substr(variant.rfind('_') + 1);
  if (kind == "openblas") return dlopen("libopenblas.so.0", RTLD_LAZY) != nullptr;
  if (kind != "opencl" && kind != "cuda" && kind != "cublas" && kind != "xrt") return true;
  const char* needed = std::getenv("NEEDS");
  return needed != nullptr && (kind == "cublas" ? "cuda" : kind) == needed;
}

template <class Signature>
class every_variant {
 public:
  explicit every_variant(const ec::bundle<Signature>& tested) : bundle_(tested) {}
  every_variant(const every_variant&) = delete;
  every_variant& operator=(const every_variant&) = delete;

  /// Calls `run(call)` for each variant that would take these arguments. `call` has the bundle's
  /// signature, and runs that variant.
  template <class Run, class... Args>
  void that_takes(const std::tuple<Args...>& args, const Run& run) {
    const auto applicable =
        std::apply([&](const auto&... each) { return bundle_.applicable(each...); }, args);
    for (const ec::variant& each : applicable) {
      INFO(each.name());
      if (skipped && each.name().ends_with(skipped)) continue;
      ran_.insert(each.name());
      run([&](auto&&... given) { return bundle_.call(each, given...); });
    }
  }

  /// The variants that no case has reached, although this machine has what they need.
  [[nodiscard]] std::string unreached() const {
    std::string names;
    for (const ec::verdict& said : bundle_.explain_configuration().verdicts) {
      const std::string& name = said.variant.name();
      if (said.outcome > ec::outcome::applicable || ran_.contains(name)) continue;
      if (is_expected(name)) names += name + " ";
    }
    return names;
  }

  /// How the names of variants that are to be left out end.
  const char* skipped = nullptr;

 private:
  const ec::bundle<Signature>& bundle_;
  std::set<std::string> ran_;
};

/// Rows that are not aligned and have gaps between them, in a block with no room to spare.
template <class T>
struct plane {
  std::size_t width;
  std::size_t height;
  std::size_t stride;
  std::vector<T> cells;

  plane(std::size_t across, std::size_t down, std::size_t gap = 3)
      : width(across),
        height(down),
        stride(across + gap),
        cells(1 + (down == 0 ? 0 : ((down - 1) * stride) + across), T{77}) {}

  plane(std::initializer_list<std::initializer_list<T>> rows)
      : plane(rows.begin()->size(), rows.size()) {
    for (std::size_t y = 0; y < height; ++y) std::ranges::copy(rows.begin()[y], image().row(y));
  }

  template <class Make>
  plane& fill(const Make& make) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) image()(x, y) = static_cast<T>(make(x, y));
    }
    return *this;
  }

  ec::lib::image_view<T> image() { return {cells.data() + 1, width, height, stride}; }
  ec::lib::matrix_view<T> matrix() { return {cells.data() + 1, height, width, stride}; }

  /// With replicated borders.
  [[nodiscard]] T near(std::ptrdiff_t x, std::ptrdiff_t y) const {
    const auto clamped = [](std::ptrdiff_t at, std::size_t size) {
      return at < 0 ? 0 : std::min(static_cast<std::size_t>(at), size - 1);
    };
    return cells[1 + (clamped(y, height) * stride) + clamped(x, width)];
  }
};

/// The first place at which they differ by more than `allowed`, in words; NaN matches NaN.
template <class T>
std::string difference(const std::vector<T>& actual, const std::vector<T>& expected,
                       double allowed = 0) {
  if (actual.size() != expected.size()) return "the sizes";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto a = static_cast<double>(actual[i]);
    const auto b = static_cast<double>(expected[i]);
    if (a == b || std::abs(a - b) <= allowed || (std::isnan(a) && std::isnan(b))) continue;
    return std::to_string(a) + " and not " + std::to_string(b) + " at " + std::to_string(i);
  }
  return "";
}

/// From -1 to 1.
inline double unit(std::mt19937_64& random) {
  return static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
}

}  // namespace test
