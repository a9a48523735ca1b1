// The plugin beside clang -O3 and Polly, on loops that are run again and again.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>

#include "benchmarks/loops/dense.hpp"
#include "benchmarks/race.hpp"

namespace {

struct arrays {
  dense::matrix out;
  dense::matrix spare;
  dense::matrix a;
  dense::matrix b;
};

}  // namespace

int main() {
  const auto data = std::make_unique<arrays>();
  std::mt19937 random(1);
  for (int i = 0; i < dense::most; ++i) {
    for (int j = 0; j < dense::most; ++j) {
      data->a[i][j] = std::uniform_real_distribution(1.0, 2.0)(random);
      data->b[i][j] = std::uniform_real_distribution(1.0, 2.0)(random);
    }
  }
  bool met = true;
  for (std::size_t k = 0; k < dense::plain.size(); ++k) {
    for (const int n : {200, 600}) {
      const auto call = [&](const dense::kernel_table& from, arrays& on) {
        return [&from, &on, k, n] { from[k].run(on.out, on.spare, on.a, on.b, n); };
      };
      const auto expected = std::make_unique<arrays>(*data);
      call(dense::plain, *expected)();
      call(dense::offloaded, *data)();
      for (int i = 0; i < n; ++i) {
        if (!std::ranges::equal(data->out[i], expected->out[i]))
          return std::puts("the results differ"), 1;
      }
      met &= bench::compare(std::string(dense::plain[k].name) + ", " + std::to_string(n),
                            {{"plugin", call(dense::offloaded, *data)},
                             {"clang -O3", call(dense::plain, *data)},
                             {"Polly", call(dense::polly, *data)}},
                            {1.05, 0});
    }
  }
  return met ? 0 : 1;
}
