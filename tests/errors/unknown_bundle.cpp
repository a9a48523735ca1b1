#include <ec/bundle.hpp>
namespace stats { EC_BUNDLE int sum(int n); }
EC_VARIANT(stats::summ) int g(int n);
EC_ADAPTER(some) int inputs();
// error 3:12: unknown bundle 'stats::summ'; did you mean 'stats::sum'?
// error 4:12: unknown bundle 'some'
