#include <ec/mapreduce.hpp>
namespace mr = ec::mr;
struct point { float x, y; };
EC_BUNDLE float f(std::span<const point> v);
EC_MAPREDUCE(f) inline auto by_name(std::span<const point> v) {
  return v | mr::map([](auto p) { return p.x; }) | mr::reduce(mr::sum);
}
EC_MAPREDUCE(f) inline auto no_sink(std::span<const point> v) { return mr::from(v); }
EC_MAPREDUCE(f) inline auto three(std::span<const point> v) {
  return v | mr::map([](auto a, auto b, auto c) { return a + b + c; }) | mr::reduce(mr::sum);
}
EC_MAPREDUCE(f) inline auto dangles(std::span<const point> v) {
  const float scale = 1.0F / v.size();
  return v | mr::map([&](auto x, auto) { return x * scale; }) | mr::reduce(mr::sum);
}
EC_BUNDLE float g(std::vector<float> v);
EC_MAPREDUCE(g) inline auto owns(std::vector<float> v) { return v | mr::reduce(mr::sum); }
EC_MAPREDUCE(g) float not_inline(std::vector<float> v);
EC_MAPREDUCE(f) inline auto local(std::span<const point> v) {
  const std::vector<float> weights([&] { return v.size(); }());
  return v | mr::map([t = mr::table(weights)](auto, auto) { return t[0]; }) | mr::reduce(mr::sum);
}
// error 21:37: when 'weights' is gone
// error 6:44: description 'by_name' cannot be lowered: no member named 'x'
// error 8:29: a description must end in reduce, reduce_by_key or store
// error 9:29: one for each field of the element
// error 14:22: when 'scale' is gone; capture it by value
// error 17:29: cannot own 'v'
// error 18:23: make it inline, in a header
