#include <ec/bundle.hpp>
EC_BUNDLE int f(int n);
EC_VARIANT(f) EC_TUNE(Tile, 1, 2) int plain(int n);
template <int Tile> EC_VARIANT(f) EC_TUNE(Tiel, 1, 2) int misspelt(int n) { return n; }
template <int Tile> EC_VARIANT(f) EC_TUNE(Tile) int empty(int n) { return n; }
template <int Tile> EC_VARIANT(f) EC_TUNE(Tile, 1, 2, 1) int repeated(int n) { return n; }
#define SEVEN 1, 2, 3, 4, 5, 6, 7
template <int A, int B, int C> EC_VARIANT(f) EC_TUNE(A, SEVEN) EC_TUNE(B, SEVEN) EC_TUNE(C, SEVEN) int many(int n) { return n; }
EC_VARIANT(f) EC_LEARNS int learning(int n);
// error 3:23: make what is tuned a template parameter
// error 4:43: did you mean 'Tile'
// error 5:43: give a template parameter and its values
// error 6:43: '1' is given twice
// error 8:90: 343 combinations
// error 9:15: EC_LEARNS belongs on a bundle
