// Highway's own dynamic dispatch, as its documentation has it.
#include "benchmarks/call/callees.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "benchmarks/call/highway.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace callees::HWY_NAMESPACE {
float first(const float* data, std::size_t /*n*/) { return *data; }
}  // namespace callees::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace callees {
HWY_EXPORT(first);
float highway(const float* data, std::size_t n) { return HWY_DYNAMIC_DISPATCH(first)(data, n); }
}  // namespace callees
#endif
