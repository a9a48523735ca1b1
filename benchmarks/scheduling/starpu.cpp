#include <starpu.h>

#include <algorithm>
#include <cstdlib>

#include "base/clock.hpp"
#include "benchmarks/scheduling/kernels.hpp"
#include "benchmarks/scheduling/runtimes.hpp"

namespace graphs {
namespace {

std::size_t order = 0;

double* data(void** buffers, int index) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<double*>(STARPU_VECTOR_GET_PTR(buffers[index]));
}

/// Reads all its buffers, and writes the last.
starpu_codelet codelet(int buffers, starpu_cpu_func_t body) {
  starpu_codelet made;
  starpu_codelet_init(&made);
  made.cpu_funcs[0] = body;
  made.nbuffers = buffers;
  for (int i = 0; i < buffers; ++i) made.modes[i] = i + 1 < buffers ? STARPU_R : STARPU_RW;
  return made;
}

/// It is started for each run, since its workers poll, and would take the cores from the others'.
class session {
 public:
  session(const char* policy, std::vector<double>& values, std::size_t length)
      : handles_(values.size() / length) {
    setenv("STARPU_SILENT", "1", 0);
    starpu_conf options;
    starpu_conf_init(&options);
    options.sched_policy_name = policy;
    options.nopencl = 0;
    if (starpu_init(&options) != 0) std::abort();
    for (std::size_t i = 0; i < handles_.size(); ++i) {
      starpu_vector_data_register(&handles_[i], STARPU_MAIN_RAM,
                                  reinterpret_cast<std::uintptr_t>(&values[i * length]),
                                  static_cast<std::uint32_t>(length), sizeof(double));
    }
  }
  session(const session&) = delete;
  session& operator=(const session&) = delete;
  ~session() {
    std::ranges::for_each(handles_, starpu_data_unregister);
    starpu_shutdown();
  }

  auto submitter(starpu_codelet& kind) {
    return [&](auto... indices) {
      starpu_task* made = starpu_task_create();
      made->cl = &kind;
      int at = 0;
      ((made->handles[at++] = handles_[indices]), ...);
      if (starpu_task_submit(made) != 0) std::abort();
    };
  }

 private:
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace

double starpu(matrix& a, const char* policy) {
  order = a.n;
  auto factor = codelet(1, [](void** b, void*) { kernels::factor(order, data(b, 0)); });
  auto divide = codelet(2, [](void** b, void*) { kernels::divide(order, data(b, 0), data(b, 1)); });
  auto square = codelet(2, [](void** b, void*) { kernels::square(order, data(b, 0), data(b, 1)); });
  auto update = codelet(
      3, [](void** b, void*) { kernels::update(order, data(b, 0), data(b, 1), data(b, 2)); });
  session on(policy, a.values, a.n * a.n);
  return ec::detail::least_time(1, [&] {
    cholesky(a.tiles, on.submitter(factor), on.submitter(divide), on.submitter(square),
             on.submitter(update));
    starpu_task_wait_for_all();
  });
}

double starpu(const chains& work, const char* policy) {
  auto nothing =
      codelet(3, [](void** b, void*) { kernels::nothing(data(b, 0), data(b, 1), data(b, 2)); });
  std::vector<double> cells(work.cells());
  session on(policy, cells, 1);
  return ec::detail::least_time(1, [&] {
    work.each(on.submitter(nothing));
    starpu_task_wait_for_all();
  });
}

}  // namespace graphs
