// For scripts/fuzz.
#include "tests/planning/fuzz_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  if (test::try_to_read({bytes, size}) == test::reading::broken) std::abort();
  return 0;
}
