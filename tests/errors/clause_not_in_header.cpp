#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
bool helper(int n);
int limit = 3;
EC_VARIANT(sum) EC_REQUIRES(helper(n), n < limit) int g(int n);
// error 5:29: 'helper' is declared only in a source file, where the generated file cannot see it; move it to a header
// error 5:44: make it an arithmetic constant
