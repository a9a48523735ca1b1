#include "variants/matmul/openblas.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <mutex>
#include <type_traits>

namespace ec::lib::detail {
namespace {

template <class T>
using gemm = void(int layout, int transpose_a, int transpose_b, int m, int n, int k, T alpha,
                  const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc);

struct openblas {
  void* library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  gemm<float>* sgemm = find<gemm<float>>("cblas_sgemm");
  gemm<double>* dgemm = find<gemm<double>>("cblas_dgemm");
  int (*threads)() = find<int()>("openblas_get_num_threads");
  void (*set_threads)(int) = find<void(int)>("openblas_set_num_threads");

  template <class Function>
  Function* find(const char* name) const {
    return library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
  }
};

const openblas& loaded() {
  static const openblas only;
  return only;
}

/// OpenBLAS's own threads would ignore leases, and their number is one setting for the process. It
/// is 1 while any of these lives, and then what it was.
class one_thread {
 public:
  one_thread() {
    [[maybe_unused]] static const int registered =
        pthread_atfork([] { mutex_.lock(); }, [] { mutex_.unlock(); }, [] { mutex_.unlock(); });
    const std::scoped_lock lock(mutex_);
    if (holders_++ != 0) return;
    before_ = loaded().threads();
    loaded().set_threads(1);
  }

  one_thread(const one_thread&) = delete;
  one_thread& operator=(const one_thread&) = delete;

  ~one_thread() {
    const std::scoped_lock lock(mutex_);
    if (--holders_ == 0) loaded().set_threads(before_);
  }

 private:
  static inline constinit std::mutex mutex_;
  static inline int holders_ = 0;
  static inline int before_ = 1;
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
