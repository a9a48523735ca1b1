#include <ec/bundle.hpp>
namespace stats {
EC_BUNDLE int sum(int n);
// error 2:17: expected '}'
