// Bundles that are covered, though by no single variant.
#include <ec/bundle.hpp>
#include <span>
enum class side { left, right };
EC_BUNDLE int a(std::span<int> v);
EC_VARIANT(a) EC_REQUIRES(v.empty()) int a1(std::span<int> v);
EC_VARIANT(a) EC_REQUIRES(v.size() > 0) int a2(std::span<int> v);
EC_BUNDLE int b(side s);
EC_VARIANT(b) EC_REQUIRES(s == side::left) int b1(side s);
EC_VARIANT(b) EC_REQUIRES(s == side::right) int b2(side s);
EC_BUNDLE int c();
EC_VARIANT(c) EC_REQUIRES(ec::cpu.avx2) int c1();
EC_VARIANT(c) EC_REQUIRES(!ec::cpu.avx2) int c2();
