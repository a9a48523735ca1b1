#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <future>

namespace test {

/// A call from another thread, which does not share the caller's leases.
template <class Call>
auto elsewhere(const Call& call) {
  return std::async(std::launch::async, call).get();
}

/// Whether `check()` returns true in a forked child, which is killed if it hangs.
template <class Check>
bool holds_in_child(const Check& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace test
