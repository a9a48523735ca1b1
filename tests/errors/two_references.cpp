#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) EC_REFERENCE int g(int n);
EC_VARIANT(sum) EC_REFERENCE int h(int n);
// error 4:34: two variants marked EC_REFERENCE
// note 3:34: the other is here
