#include <ec/bundle.hpp>
EC_BUNDLE int sum(std::string_view s);
EC_VARIANT(sum) EC_REQUIRES(s) int g(std::string_view s);
// error 3:29: is neither a condition nor a number
