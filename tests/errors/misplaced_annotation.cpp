#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
inline EC_VARIANT(sum) int g(int n);
int h(int n) EC_VARIANT(sum);
EC_VARIANT(sum) extern "C" int i(int n);
EC_VARIANT(sum) template <class T> T j(T n);
// error 3:8: misplaced annotation
// error 4:14: misplaced annotation
// error 5:1: misplaced annotation
// error 6:1: misplaced annotation
