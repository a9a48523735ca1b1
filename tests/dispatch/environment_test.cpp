#include <algorithm>
#include <ec/cpu.hpp>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using test::has;

namespace {

test::finished call(const std::vector<std::string>& environment) {
  test::finished done = test::run({test::given("CALLER")}, environment);
  CHECK(done.status == 0);
  return done;
}

const std::string wide = ec::cpu.avx2 || ec::cpu.neon ? "wide" : "portable";

}  // namespace

TEST_CASE("unasked, the runtime prints nothing and starts no thread") {
  const auto done = call({});
  CHECK(done.out == "tiny " + wide + " " + wide + " dma threads=1 6\n");
  CHECK(done.err.empty());
  CHECK(call({"EC_TRACE=0", "EC_PREFER=", "EC_DISABLE= , ", "EC_SET=,"}).err.empty());
}

TEST_CASE("EC_PREFER goes first, but overrides no predicate") {
  CHECK(call({"EC_PREFER=portable"}).out == has("portable portable portable dma"));
  CHECK(call({"EC_PREFER= saver ,, demo::portable,transfer_copy"}).out ==
        has("portable portable portable none"));
  CHECK(call({"EC_PREFER=tiny,portable"}).out == has("tiny portable portable"));
}

TEST_CASE("EC_DISABLE hides features, what builds on them, variants and resources") {
  for (const std::string features :
       {"cpu.avx2,cpu.neon", " CPU.AVX2 , cpu.NEON,", "cpu.sse4.2 cpu.neon"}) {
    const auto done = call({"EC_DISABLE=" + features});
    CHECK(done.out == has("tiny portable portable"));
    CHECK(done.err.empty());
  }
  const auto done = call({"EC_DISABLE=tiny,wide,dma,opencl", "EC_PREFER=tiny"});
  CHECK(done.out == has("portable portable portable none"));
  CHECK(done.err.empty());
}

TEST_CASE("EC_ENABLE hides the features that it neither names nor implies") {
  CHECK(call({"EC_ENABLE=cpu.x86_64_v3, cpu.sve"}).out == has("tiny " + wide));
  CHECK(call({"EC_ENABLE= , "}).out == has("tiny " + wide));
  CHECK(call({"EC_ENABLE=cpu.avx2,cpu.neon", "EC_DISABLE=cpu.sse2,cpu.neon"}).out ==
        has("tiny portable"));
  const auto limited = call({"EC_ENABLE=cpu.x86_64_v2,cpu.crc", "EC_TRACE=1"});
  CHECK(limited.out == has("tiny portable portable"));
  CHECK(call({"EC_ENABLE=avx2"}).err == has("EC_ENABLE: unknown CPU feature 'avx2'"));
  CHECK(limited.err == has("is false: hidden by EC_ENABLE"));
}

TEST_CASE("EC_DISABLE cannot hide the fallback of a noexcept bundle") {
  CHECK(call({"EC_DISABLE=factorial_step"}).out == has(" 6\n"));
}

TEST_CASE("EC_SET gives initial settings") {
  CHECK(call({"EC_SET=other=1, power = battery"}).out == has(wide + " saver"));
}

TEST_CASE("EC_TRACE gives each decision and its reasons") {
  const std::string trace = call({"EC_TRACE=1", "EC_DISABLE=cpu.avx2,cpu.neon"}).err;
  CHECK(trace == has("ecbundle: demo::pick(int) -> tiny\n"));
  CHECK(trace == has("ecbundle: demo::pick(int) -> portable\n"));
  CHECK(trace == has("n < 4 is false ("));
  CHECK(trace == has("is false: hidden by EC_DISABLE"));
  CHECK(trace == has("is unavailable: not declared"));
}

TEST_CASE("an unknown name warns once, with the nearest known one") {
  const std::string err =
      call({"EC_PREFER=portabel,portabel", "EC_DISABLE=cpu.avx22,opnecl", "EC_SET=powr=x,oops"})
          .err;
  CHECK(std::ranges::count(err, '\n') == 5);
  CHECK(err == has("EC_PREFER: unknown variant 'portabel'; did you mean 'demo::portable'?"));
  CHECK(err == has("'cpu.avx22'; did you mean 'cpu.avx2'?"));
  CHECK(err == has("'opnecl'; did you mean 'opencl'?"));
  CHECK(err == has("'powr'; did you mean 'power'?"));
  CHECK(err == has("ignoring 'oops'"));
}
