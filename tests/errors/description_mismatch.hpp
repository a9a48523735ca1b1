#include <ec/mapreduce.hpp>
EC_BUNDLE float f(std::span<const float> v);
EC_MAPREDUCE(f) inline auto other(std::span<const int> v) { return v | ec::mr::reduce(ec::mr::sum); }
// error 3:29: description 'other' must have the parameters of bundle 'f'
