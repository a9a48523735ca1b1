// EC_LEARN, saving, and meters: what takes a process of its own.
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace {

using test::has;
using words = std::vector<std::string>;

struct user : test::scratch {
  [[nodiscard]] test::finished run(words arguments, words variables = {}) const {
    arguments.insert(arguments.begin(), test::given("LEARNER"));
    variables.push_back("XDG_CACHE_HOME=" + path().string());
    return test::run(arguments, variables, path());
  }

  [[nodiscard]] test::finished plan(const std::string& bundle, const words& variables) const {
    return run({"plan", "--bundle", bundle, "--max-metric", "200", "--patience", "0"}, variables);
  }

  const std::string file = "EC_PLAN=plan.json";
};

TEST_CASE_FIXTURE(user, "EC_LEARN says which bundles learn, and no file is written unasked") {
  CHECK(run({"train"}).out == "asked_wrong unasked_slow sizeless_slow");
  CHECK(run({"train"}, {"EC_LEARN=off"}).out == "asked_slow unasked_slow sizeless_slow");
  CHECK(run({"train"}, {"EC_LEARN= ALL,"}).out == "asked_wrong unasked_quick sizeless_quick");
  CHECK(run({"train"}, {"EC_LEARN=al"}).err ==
        has("EC_LEARN: unknown item 'al'; did you mean 'all'?"));
  CHECK(std::filesystem::is_empty(path()));
}

TEST_CASE_FIXTURE(user, "what is preferred or hidden stays so, and trials are traced") {
  const auto preferring = run({"train"}, {"EC_PREFER=asked_slow", "EC_TRACE=1"});
  CHECK(preferring.err.find("-> asked_quick") == std::string::npos);
  const auto hiding = run({"train"}, {"EC_DISABLE=asked_wrong", "EC_TRACE=1"});
  CHECK(hiding.out == has("asked_quick"));
  CHECK(hiding.err.find("-> asked_wrong") == std::string::npos);
  CHECK(hiding.err == has("selected: on trial"));
  CHECK(hiding.err == has("selected: learned at "));
}

TEST_CASE_FIXTURE(user, "what is saved serves a second process from its first call, and is shown") {
  CHECK(run({"first"}).out == has("-> asked_slow"));
  SUBCASE("at exit") { CHECK(run({"train"}, {"EC_LEARN=all,save"}).status == 0); }
  SUBCASE("at once") { CHECK(run({"save"}).status == 0); }
  CHECK(run({"first"}).out == has("-> asked_wrong"));
  CHECK(run({"first"}, {"EC_LEARN=off"}).out == has("-> asked_wrong"));
  CHECK(run({"list", "--bundle", "asked"}).out == has("; learned from "));
  CHECK(run({"report", "-o", "page.html"}).status == 0);
  CHECK(read("page.html") == has("; learned from "));
}

TEST_CASE_FIXTURE(user, "a plan's rejections hold, and saving keeps them and its samples") {
  CHECK(plan("asked", {file}).status == 1);
  CHECK(read("plan.json") == has("\"version\": 1"));
  CHECK(run({"save"}, {file}).out == has("asked_quick"));
  CHECK(read("plan.json") == has("\"version\": 2"));
  CHECK(read("plan.json") == has("\"samples\""));
  CHECK(run({"first"}, {file}).out == has("wrong at metric 9"));
}

TEST_CASE_FIXTURE(user, "saving leaves a file that it cannot read as it is, and says so") {
  write("plan.json", "{\"format\": ");
  const auto at_once = run({"save"}, {file});
  CHECK(at_once.status == 3);
  CHECK(at_once.err == has("leaving the plan"));
  const auto at_exit = run({"train"}, {file, "EC_LEARN=save"});
  CHECK(at_exit.status == 0);
  CHECK(at_exit.err == has("leaving the plan"));
  CHECK(read("plan.json") == "{\"format\": ");
}

TEST_CASE_FIXTURE(user, "core counts are tried, and a device only if that is allowed") {
  CHECK(run({"cores"}, {"HWLOC_SYNTHETIC=pu:8"}).status == 0);
  CHECK(run({"device"}).out == "on_host");
  CHECK(run({"device"}, {"EC_LEARN=devices"}).out == "on_widget");
}

TEST_CASE_FIXTURE(user, "a plan can minimise what a meter reads") {
  CHECK(plan("metered", {file}).status == 0);
  CHECK(run({"first"}, {file}).out == has("-> hasty"));
  const auto planned = plan("metered", {file, "METER=1"});
  CHECK(planned.out == has(" joules at "));
  CHECK(planned.out == has("5.00x as frugal as hasty"));
  const std::string explained = run({"first"}, {file}).out;
  CHECK(explained == has("-> thrifty"));
  CHECK(explained.find("planned at") == std::string::npos);
}

}  // namespace
