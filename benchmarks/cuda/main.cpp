// A warm CUDA variant, beside the same calls by hand.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <ec/introspect.hpp>

#include "benchmarks/cuda/kernels.hpp"
#include "benchmarks/ratios.hpp"

int main(int argc, char** argv) {
  if (ec::bundle_of<saxpy>().applicable(0, {}, {}).empty()) {
    std::printf("SKIPPED: %s\n", ec::bundle_of<saxpy>().explain(0, {}, {}).str().c_str());
    return 77;
  }
  constexpr std::size_t most = 1 << 20;
  const std::vector<float> x(most, 1);
  std::vector<float> y(most, 1);
  float* there = nullptr;
  if (cudaMalloc(reinterpret_cast<void**>(&there), 2 * most * sizeof(float)) != cudaSuccess)
    return 1;
  for (const std::size_t n : {std::size_t{1} << 10, most}) {
    const std::string name = n == most ? "saxpy_1M" : "saxpy_1K";
    const auto in = std::span(x).first(n);
    const auto out = std::span(y).first(n);
    bench::add_warm(name, [=] { saxpy(0.5F, in, out); });
    bench::add_warm(name + "_by_hand", [=] { saxpy_by_hand(0.5F, in, out, there, there + most); });
  }
  return bench::run(argc, argv,
                    {{"saxpy_1K", "saxpy_1K_by_hand"}, {"saxpy_1M", "saxpy_1M_by_hand"}});
}
