// If NEEDS names a kind of device that is missing, the tests are reported as skipped.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>
#include <ec/resources.hpp>

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  if (const char* needed = std::getenv("NEEDS")) {
    for (const ec::kind_report& kind : ec::resources().kinds) {
      if (kind.name != needed || !kind.devices.empty()) continue;
      std::printf("SKIPPED: %s: %s\n", needed, kind.missing.c_str());
      return skipped;
    }
  }
  return doctest::Context(argc, argv).run();
}
