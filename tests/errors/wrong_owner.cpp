#include <ec/bundle.hpp>
EC_BUNDLE EC_RANK(1) int sum(int n);
EC_REQUIRES(n > 0) int g(int n);
EC_BUNDLE int variable;
struct s { EC_VARIANT(sum) int member(int n); };
// error 2:11: EC_RANK belongs on a variant
// error 3:1: put it beside EC_VARIANT(bundle)
// error 4:1: belongs on a function
// error 5:32: move the class to a header
