// The host side of the FPGA variants, which EC_PREFER puts first. The driver computes nothing, so
// this shows what goes to the card and comes back; hls_test.cpp has the kernels.
#include <algorithm>
#include <ec/introspect.hpp>
#include <ec/lib/convolve.hpp>
#include <ec/lib/sort.hpp>
#include <ec/resources.hpp>
#include <ec/xrt.hpp>

#include "tests/support/check.hpp"
#include "tests/xrt/noop_driver.hpp"
#include "tests/xrt/xclbin_writer.hpp"

namespace {

template <class Action>
ec::transfer_count moved_by(const Action& action) {
  static const noop_driver driver;
  driver.home.write(
      "lib.xclbin",
      make_xclbin({{"ec_sort32", {"int*", "uint64_t"}},
                   {"ec_sort64", {"long*", "uint64_t"}},
                   {"ec_convolve", {"float*", "float*", "float*", "uint64_t", "uint64_t"}}}));
  setenv("EC_XCLBIN", (driver.home.path() / "lib.xclbin").c_str(), 1);
  ec::set_in_service("xrt:noop", true);
  const auto before = ec::transfers();
  action();
  return ec::transfers() - before;
}

}  // namespace

TEST_CASE_TEMPLATE("a sort that is too large goes to the card in quarters", T, std::int32_t,
                   double) {
  constexpr std::size_t quarter = 300'000;
  std::vector<T> values(4 * quarter);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t rank = (i % quarter * 4) + (i / quarter);
    values[i] = static_cast<T>(rank) - 1000;
  }
  const std::size_t bytes = values.size() * sizeof(T);
  CHECK((moved_by([&] { ec::lib::sort(values); }) == ec::transfer_count{4, 4, bytes, bytes}));
  CHECK(values.front() == -1000);
  CHECK(std::ranges::adjacent_find(values, [](T a, T b) { return a + 1 != b; }) == values.end());
}

TEST_CASE("a convolution goes to the card only if that has a multiplier for each tap") {
  const std::vector<float> signal(5000, 1);
  std::vector<float> kernel(256, 1);
  std::vector<float> out(5000);
  const auto convolve = [&] { ec::lib::convolve(signal, kernel, out); };
  CHECK((moved_by(convolve) == ec::transfer_count{2, 1, 21'024, 20'000}));
  kernel.push_back(1);
  CHECK((moved_by(convolve) == ec::transfer_count{}));
  CHECK(out[2500] == doctest::Approx(257));
}
