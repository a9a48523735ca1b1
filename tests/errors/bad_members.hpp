#include <ec/bundle.hpp>
class filter {
 public:
  EC_BUNDLE filter(int n);
  EC_BUNDLE int run(int n) const;
  EC_VARIANT(run) virtual int overridden(int n) const;
  EC_VARIANT(run) EC_REQUIRES(tapps_ == 3) int misspelt(int n) const;
  EC_BUNDLE static int make(int n);
  EC_VARIANT(make) EC_REQUIRES(this->taps_ == 3) static int objectless(int n);

 private:
  struct inner {
    EC_BUNDLE int run(int n);
  };
  int taps_;
};
// error 4:3: have it call a member that has a name
// error 6:31: make the bundle virtual instead
// error 7:31: 'tapps_'
// error 9:32: has no object
// error 13:19: make that class public
