#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) EC_REQUIRES(n > 9 || ec::cores(2)) int g(int n);
EC_VARIANT(sum) EC_REQUIRES(n > 9 && !ec::resource("dma")) int h(int n);
// error 3:38: a resource clause cannot stand under '||' or '!'
// error 4:39: a resource clause cannot stand under '||' or '!'
