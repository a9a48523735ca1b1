#include <ec/bundle.hpp>
template <class T> EC_BUNDLE T unlisted(T n);
EC_BUNDLE EC_INSTANCES(plain<int>) int plain(int n);
EC_BUNDLE inline int inlined(int n);
template <class T> EC_BUNDLE EC_INSTANCES(fixed<int>) constexpr T fixed(T n);
template <class T> EC_BUNDLE EC_INSTANCES(typo<flaot>) T typo(T n);
template <class T> requires(sizeof(T) > 1) EC_BUNDLE EC_INSTANCES(large<char>) T large(T n);
template <class... T> EC_BUNDLE EC_INSTANCES(many<int, int>) int many(T... n);
// error 2:32: list its instances in EC_INSTANCES, or give generate --header
// error 3:40: is not a template; remove EC_INSTANCES
// error 4:22: give generate --header FILE and include that
// error 5:67: is constexpr
// error 6:43: 'flaot'
// error 7:67: only such as meet its constraints
// error 8:46: call it through generate --header
