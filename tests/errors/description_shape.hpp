#include <ec/mapreduce.hpp>
inline auto into_const(std::span<const float> v) {
  return v | ec::mr::store(v);
}
// error 3:22: this destination is const
