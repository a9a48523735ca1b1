#include <ec/bundle.hpp>
EC_BUNDLE int f(int n);
EC_VARIANT(f) int g(int n);
EC_STRATEGY(f) const char* a_fine(const int& n);
EC_STRATEGY(f) std::string_view b_again(int n);
EC_STRATEGY(f) std::string_view wider(long n);
EC_STRATEGY(f) int numbered(int n);
// error 5:33: bundle 'f' has two strategies; keep one
// error 6:33: strategy 'wider' takes (long), which fits no overload of bundle 'f'
// error 7:20: strategy 'numbered' returns 'int'; return std::string_view
