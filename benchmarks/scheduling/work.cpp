#include "benchmarks/scheduling/work.hpp"

#include <sys/prctl.h>

#include <chrono>
#include <ec/device_job.hpp>
#include <thread>

#include "benchmarks/scheduling/kernels.hpp"

namespace work {

EC_VARIANT(nothing)
void nothing_at_all(const double& a, const double& b, double& c) { kernels::nothing(&a, &b, &c); }

EC_VARIANT(factor)
void factor_eigen(std::size_t n, std::span<double> a) { kernels::factor(n, a.data()); }
EC_VARIANT(divide)
void divide_eigen(std::size_t n, std::span<const double> l, std::span<double> a) {
  kernels::divide(n, l.data(), a.data());
}
EC_VARIANT(square)
void square_eigen(std::size_t n, std::span<const double> a, std::span<double> c) {
  kernels::square(n, a.data(), c.data());
}
EC_VARIANT(update)
void update_eigen(std::size_t n, std::span<const double> a, std::span<const double> b,
                  std::span<double> c) {
  kernels::update(n, a.data(), b.data(), c.data());
}

struct sleeper final : ec::device {
  sleeper() : device({.model = "Simulated"}) {}

  static void work() { std::this_thread::sleep_for(std::chrono::milliseconds(4)); }
  void* allocate(std::size_t /*bytes*/, int /*bank*/) override { return this; }
  void upload(void* /*block*/, std::size_t /*offset*/, const void* /*from*/,
              std::size_t /*bytes*/) override {
    work();
  }
};

struct sleeper_kind final : ec::device_kind {
  sleeper_kind() : device_kind("sleeper") {}

  std::vector<std::unique_ptr<ec::device>> discover() override {
    std::vector<std::unique_ptr<ec::device>> found;
    found.push_back(std::make_unique<sleeper>());
    return found;
  }
};

ec::device_need a_sleeper() {
  static sleeper_kind kind;
  return kind.need();
}

EC_VARIANT(consume)
EC_TRAITS(spans_on_device)
EC_REQUIRES(a_sleeper())
void consume_simulated(ec::context& ctx, std::span<const float> data) {
  ec::device_job job(ctx.device("sleeper"));
  job.map(data);
  sleeper::work();
  job.commit();
}

void simulate(std::size_t device, std::size_t kind, int units) {
  prctl(PR_SET_TIMERSLACK, 1);
  std::this_thread::sleep_for(std::chrono::microseconds(unit_costs[kind][device] * units));
}

EC_VARIANT(job)
EC_RANK(2)
EC_REQUIRES(ec::resource("gpu"))
void job_gpu(std::size_t kind, int units) { simulate(0, kind, units); }

EC_VARIANT(job)
EC_RANK(1)
EC_REQUIRES(ec::resource("fpga"))
void job_fpga(std::size_t kind, int units) { simulate(1, kind, units); }

EC_VARIANT(job)
EC_REQUIRES(ec::resource("dsp"))
void job_dsp(std::size_t kind, int units) { simulate(2, kind, units); }

}  // namespace work
