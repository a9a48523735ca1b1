#include "tests/devices/bundles.hpp"

#include "tests/devices/mock.hpp"
#include "tests/resources/holding.hpp"

// The variants name parameters for their clauses' sake.
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace work {
namespace {

template <class... Arguments>
std::string run(ec::context& ctx, Arguments&&... arguments) {
  auto& board = ctx.device<mock::board>("mock");
  board.run(arguments...);
  return board.name();
}

void exchange_kernel(std::span<int> a, std::span<int> b) {
  for (std::size_t i = 0; i < a.size(); ++i) b[i] += a[i] += b[i];
}

void double_kernel(std::span<const int> in, std::span<int> out) {
  for (std::size_t i = 0; i < in.size(); ++i) out[i] = 2 * in[i];
}

void add_kernel(std::span<const int> a, std::span<const int> b, std::span<int> sum) {
  for (std::size_t i = 0; i < a.size(); ++i) sum[i] = a[i] + b[i];
}

void increment_kernel(std::span<int> v) {
  for (int& x : v) ++x;
}

void fill_kernel(std::span<int> v, int value) { std::ranges::fill(v, value); }

}  // namespace

EC_VARIANT(holding)
EC_REQUIRES(mock::clause(memory, min_version))
std::string holding_device(ec::context& ctx, std::size_t memory, int min_version,
                           const body& inside) {
  inside(ctx);
  return ctx.device("mock").name();
}
EC_VARIANT(holding)
std::string holding_host(std::size_t memory, int min_version, const body& inside) { return "host"; }

EC_VARIANT(holding_two)
EC_REQUIRES(mock::clause(0, 2), mock::clause())
std::string two_devices(ec::context& ctx) {
  return ctx.device("mock", 0).name() + " " + ctx.device("mock", 1).name();
}
EC_VARIANT(holding_two)
std::string two_host() { return "host"; }

EC_VARIANT(with_cores)
EC_REQUIRES(mock::clause().with_cores_nearby(min))
std::string with_cores_device(ec::context& ctx, std::size_t min) {
  return ctx.device("mock").name() + " " + hold::core_ids(ctx);
}
EC_VARIANT(with_cores)
std::string with_cores_host(std::size_t min) { return "host"; }

EC_VARIANT(on_absent)
EC_REQUIRES(n > 0, mock::absent())
std::string absent_device(int n) { return "absent"; }
EC_VARIANT(on_absent)
std::string absent_host(int n) { return "host"; }

EC_VARIANT(exchange)
EC_REQUIRES(mock::clause())
std::string exchange_device(ec::context& ctx, std::span<int> a, std::span<int> b) {
  return run(ctx, exchange_kernel, a, b);
}
EC_VARIANT(exchange)
std::string exchange_host(std::span<int> a, std::span<int> b) {
  return exchange_kernel(a, b), "host";
}

EC_VARIANT(doubled)
EC_REQUIRES(mock::clause())
std::string doubled_device(ec::context& ctx, std::span<const int> in, std::span<int> out) {
  return run(ctx, double_kernel, in, ec::out(out));
}
EC_VARIANT(doubled)
std::string doubled_host(std::span<const int> in, std::span<int> out) {
  return double_kernel(in, out), "host";
}

EC_VARIANT(add)
EC_REQUIRES(mock::clause())
ec::buffer<int> add_device(ec::context& ctx, const ec::buffer<int>& a, const ec::buffer<int>& b) {
  ec::buffer<int> sum(a.size());
  run(ctx, add_kernel, a, b, ec::out(sum));
  return sum;
}
EC_VARIANT(add)
ec::buffer<int> add_host(const ec::buffer<int>& a, const ec::buffer<int>& b) {
  ec::buffer<int> sum(a.size());
  add_kernel(a.read(), b.read(), sum.overwrite());
  return sum;
}

EC_VARIANT(increment)
EC_REQUIRES(mock::clause())
std::string increment_device(ec::context& ctx, ec::buffer_view<int> v) {
  return run(ctx, increment_kernel, v);
}
EC_VARIANT(increment)
std::string increment_host(ec::buffer_view<int> v) { return increment_kernel(v.write()), "host"; }

EC_VARIANT(fill)
EC_REQUIRES(mock::clause())
std::string fill_device(ec::context& ctx, ec::buffer_view<int> v, int value) {
  return run(ctx, fill_kernel, ec::out(v), value);
}
EC_VARIANT(fill)
std::string fill_host(ec::buffer_view<int> v, int value) {
  return fill_kernel(v.write(), value), "host";
}

EC_VARIANT(add_spans)
EC_TRAITS(spans_on_device)
EC_REQUIRES(a.size() > 0, mock::clause(3 * a.size_bytes()))
std::string add_spans_device(ec::context& ctx, std::span<const int> a, std::span<const int> b,
                             std::span<int> sum) {
  return run(ctx, add_kernel, a, b, ec::out(sum));
}
EC_VARIANT(add_spans)
std::string add_spans_host(std::span<const int> a, std::span<const int> b, std::span<int> sum) {
  return add_kernel(a, b, sum), "host";
}

EC_VARIANT(if_positive)
EC_TRAITS(spans_on_device)
EC_REQUIRES(v[0] > 0, mock::clause())
std::string positive_device(std::span<const int> v) { return "device"; }
EC_VARIANT(if_positive)
std::string positive_host(std::span<const int> v) { return "host"; }

EC_VARIANT(with_kernel)
EC_TRAITS(spans_on_device)
EC_REQUIRES(mock::clause())
void kernel_device(ec::context& ctx, std::span<const int> data,
                   const std::function<void(int)>& kernel) {
  run(ctx, [&](std::span<const int> there) { kernel(there.back()); }, data);
}
EC_VARIANT(with_kernel)
void kernel_host(std::span<const int> data, const std::function<void(int)>& kernel) { kernel(-1); }

}  // namespace work
