#include "variants/matmul/openblas.hpp"

#include <dlfcn.h>

#include <ec/detail/once.hpp>
#include <memory>
#include <mutex>
#include <type_traits>

#include "base/loader.hpp"
#include "base/runtime_lock.hpp"

namespace ec::lib::detail {
namespace {

template <class T>
using gemm = void(int layout, int transpose_a, int transpose_b, int m, int n, int k, T alpha,
                  const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc);

struct openblas {
  void* library = ec::detail::can_load_libraries()
                      ? dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL)
                      : nullptr;
  gemm<float>* sgemm = find<gemm<float>>("cblas_sgemm");
  gemm<double>* dgemm = find<gemm<double>>("cblas_dgemm");
  int (*threads)() = find<int()>("openblas_get_num_threads");
  void (*set_threads)(int) = find<void(int)>("openblas_set_num_threads");
  /// An OpenMP build goes by these instead, which are the calling thread's own.
  int (*omp_threads)() = find_for_openmp<int()>("omp_get_max_threads");
  void (*set_omp_threads)(int) = find_for_openmp<void(int)>("omp_set_num_threads");

  template <class Function>
  Function* find(const char* name) const {
    return library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
  }

  /// The one that OpenBLAS itself is bound to. Null for another kind of build.
  template <class Function>
  Function* find_for_openmp(const char* name) const {
    constexpr int with_openmp = 2;
    auto* const kind = find<int()>("openblas_get_parallel");
    if (kind == nullptr || kind() != with_openmp) return nullptr;
    void* const the_programs = dlsym(RTLD_DEFAULT, name);
    return the_programs != nullptr ? reinterpret_cast<Function*>(the_programs)
                                   : find<Function>(name);
  }
};

const openblas& loaded() {
  return ec::detail::once([] { return openblas(); });
}

constinit std::mutex counting;
constinit int holders = 0;
constinit int before_first = 1;

const ec::detail::fork_handlers freeing([] { std::construct_at(&counting); });

/// OpenBLAS's own threads would ignore leases. Their number is 1 while any of these lives, and then
/// what it was. Without OpenMP, that is one setting for the process.
class one_thread : ec::detail::immovable {
 public:
  one_thread() {
    if (blas_.set_omp_threads != nullptr) {
      own_before_ = blas_.omp_threads();
      blas_.set_omp_threads(1);
    } else if (const std::scoped_lock lock(counting); holders++ == 0) {
      before_first = blas_.threads();
      blas_.set_threads(1);
    }
  }

  ~one_thread() {
    if (blas_.set_omp_threads != nullptr) {
      blas_.set_omp_threads(own_before_);
    } else if (const std::scoped_lock lock(counting); --holders == 0) {
      blas_.set_threads(before_first);
    }
  }

 private:
  const openblas& blas_ = loaded();
  int own_before_ = 1;
};

}  // namespace

bool has_openblas() {
  const openblas& found = loaded();
  return found.sgemm && found.dgemm && found.threads && found.set_threads;
}

template <class T>
void openblas_product(matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  constexpr int row_major = 101;
  constexpr int as_is = 111;
  const auto narrow = [](std::size_t n) { return static_cast<int>(n); };
  gemm<T>* multiply = nullptr;
  if constexpr (std::is_same_v<T, float>) {
    multiply = loaded().sgemm;
  } else {
    multiply = loaded().dgemm;
  }
  const one_thread alone;
  multiply(row_major, as_is, as_is, narrow(c.rows), narrow(c.columns), narrow(a.columns), 1, a.data,
           narrow(a.stride), b.data, narrow(b.stride), 0, c.data, narrow(c.stride));
}

template void openblas_product(matrix_view<const float>, matrix_view<const float>,
                               matrix_view<float>);
template void openblas_product(matrix_view<const double>, matrix_view<const double>,
                               matrix_view<double>);

}  // namespace ec::lib::detail
