#include <ec/bundle.hpp>
#include <memory>
EC_BUNDLE int sum(std::unique_ptr<int> p);
EC_VARIANT(sum) EC_MAY_DECLINE int g(std::unique_ptr<int> p);
// error 4:36: is move-only
