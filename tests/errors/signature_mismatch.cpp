#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) int g(long n);
// error 3:21: signature mismatch: variant 'g' is 'int (long)'
// note 2:15: parameter 1 is 'long', and should be 'int'
