#include <ec/bundle.hpp>
struct filter {
  EC_BUNDLE int run(int n) const;
  EC_VARIANT(run) int changing(int n);
  EC_VARIANT(run) static int objectless(int n);
};
// error 4:23: signature mismatch
// note 3:17: its object is 'filter &', and should be 'const filter &'
// error 5:30: signature mismatch
