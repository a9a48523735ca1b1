// A library with a generator, to be unloaded while that is being compiled.
#pragma once

#include <ec/specialize.hpp>
#include <thread>

extern "C" EC_BUNDLE
EC_API int plugged(int n);

EC_VARIANT(plugged)
inline int plugged_slowly(int n) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return -n;
}

inline ec::gen::value<int> plugged_code(int n) {
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  return ec::gen::value<int>(n);
}

EC_GENERATOR(plugged)
inline auto plugged_generated(int n) { return ec::gen::specialize<plugged_code>(n).call(); }
