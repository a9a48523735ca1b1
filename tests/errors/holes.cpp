#include <ec/bundle.hpp>
#include <span>
EC_BUNDLE int a(std::span<int> v);
EC_BUNDLE int b(double x, int unused);
EC_BUNDLE int c(int n);
EC_BUNDLE int d(const int* p);
EC_BUNDLE int e();
EC_BUNDLE int f();
EC_VARIANT(a) EC_REQUIRES(w.size() < 32) int a1(std::span<int> w);
EC_VARIANT(a) EC_REQUIRES(v.size() > 32) int a2(std::span<int> v);
EC_VARIANT(b) EC_REQUIRES(x < 0, n > 5 || n <= 5) int b1(double x, int n);
EC_VARIANT(b) EC_REQUIRES(x >= 0) int b2(double x, int n);
EC_VARIANT(c) EC_REQUIRES(n > -7) int c1(int n);
EC_VARIANT(c) EC_REQUIRES(ec::cpu.avx2) int c2(int n);
EC_VARIANT(d) EC_REQUIRES(p) int d1(const int* p);
EC_VARIANT(e) EC_REQUIRES(ec::cores(2)) int e1();
EC_VARIANT(f) EC_MAY_DECLINE int f1();
// warning 3:15: nothing covers v.size() == 32;
// warning 4:15: nothing covers x == NaN;
// warning 5:15: nothing covers n == -7 && !ec::cpu.avx2;
// warning 6:15: nothing covers p == nullptr;
// warning 7:15: nothing covers free cores == 0;
// warning 8:15: when the variants that apply decline
