// The CUDA source of every kind of step and sink compiles. That needs no GPU.
#include "mapreduce/nvrtc.hpp"

#include "tests/mapreduce/descriptions.hpp"
#include "tests/mapreduce/programs.hpp"
#include "tests/support/check.hpp"

using namespace described;
using ec::detail::mapreduce::compile_cuda;

TEST_CASE("NVRTC compiles what is printed") {
  const auto check = [](const auto& description) {
    const std::string source = mr::device_source(description, mr::language::cuda);
    INFO(source);
    CHECK(compile_cuda(source, 90).starts_with("\177ELF"));
  };
  std::mt19937_64 random(SEED);
  std::vector<sample> all(1);
  std::vector<std::int64_t> sums(2);
  std::vector<std::uint32_t> counts(2);
  check(closing_up(random_program(0, random), all, all));
  check(searching(random_program(7, random), all));
  check(composing(random_program(14, random), all));
  check(totalling(random_program(21, random), all, sums, counts));
  std::map<std::int16_t, std::int64_t> sparse;
  std::vector<float> peaks(1);
  check(climbing(random_program(28, random), all, peaks));
  check(windowed(random_program(28, random), all));
  check(tallying(random_program(0, random), all, sparse));
  check(by_key({}, {}, {}));
  check(projecting({}, {}, {}));
  check(calling({}, {}));
  CHECK(test::message_of<ec::declined>([] { compile_cuda("nonsense", 90); }) ==
        test::has("does not compile"));
}
