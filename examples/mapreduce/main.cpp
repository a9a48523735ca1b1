// Runs each pipeline, and says which variant that took. With `opencl` or `cuda` as its argument, it
// prints the fused kernel instead.
#include <ec/introspect.hpp>
#include <iostream>
#include <numeric>

#include "descriptions.hpp"

int main(int argc, char** argv) {
  using namespace pipelines;
  std::vector<float> x(100'000);
  std::iota(x.begin(), x.end(), 0.0F);
  const std::vector<float> ones(x.size(), 1);
  if (argc > 1) {
    const auto language =
        argv[1] == std::string_view("cuda") ? mr::language::cuda : mr::language::opencl;
    std::cout << mr::device_source(length(2, x, ones), language);
    return 0;
  }

  std::cout << "dot: " << dot(ones, ones) << '\n'
            << ec::bundle_of<dot>().explain(ones, ones) << "\n\n";

  std::vector<std::uint32_t> counts(4);
  histogram(x, 0, 1000, counts);
  std::cout << "histogram:";
  for (const std::uint32_t count : counts) std::cout << ' ' << count;
  std::cout << ", by " << ec::bundle_of<histogram>().select(x, 0, 1000, counts) << '\n';

  saxpy(0, x, ones, x);
  std::cout << "norm: " << saxpy_norm(9, x, ones) << ", by "
            << ec::bundle_of<saxpy_norm>().select(9, x, ones) << '\n';
}
