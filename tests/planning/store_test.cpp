// Writers of one plan file, at once and killed.
#include "planning/runtime/store.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "planning/runtime/files.hpp"
#include "planning/runtime/read.hpp"
#include "planning/runtime/write.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace ec::detail;
using namespace ec::detail::planning;
using test::has;

bundle_entry entry_with(const std::string& variant, std::size_t cores = 0, fingerprint code = 1) {
  return {
      "f()",
      1,
      1,
      {{.name = variant, .code = code, .profiles = {{.resources = {cores}, .points = {{0, 1}}}}}}};
}

std::vector<variant_entry> stored(const std::string& path) {
  return read_plan(path).value().back().bundles.at(0).variants;
}

template <class Work>
pid_t in_child(const Work& work) {
  const pid_t child = fork();
  if (child != 0) return child;
  work();
  _exit(0);
}

TEST_CASE("writers at once lose nothing, and leave nothing behind") {
  const test::scratch directory;
  const std::string path = directory.path() / "made/on/the/way.json";
  std::vector<pid_t> writers;
  for (const std::string name : {"a", "b", "c", "d"}) {
    writers.push_back(in_child([&] {
      for (int i = 0; i < 10; ++i) save_entries(path, {entry_with(name + std::to_string(i))});
    }));
  }
  for (const pid_t each : writers) waitpid(each, nullptr, 0);
  CHECK(stored(path).size() == 40);
  CHECK(std::ranges::distance(
            std::filesystem::directory_iterator(directory.path() / "made/on/the")) == 1);
}

TEST_CASE("a writer that is killed at any moment leaves a whole file, and no lock") {
  const test::scratch directory;
  const std::string path = directory.path() / "plan.json";
  for (unsigned round = 0; round < 30; ++round) {
    save_entries(path, {entry_with("kept" + std::to_string(round))});
    const pid_t writer = in_child([&] {
      for (;;) save_entries(path, {entry_with("kept0")});
    });
    usleep(1000 + (round * 370));
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    REQUIRE(stored(path).size() == round + 1);
  }
}

TEST_CASE("merging keeps other machines and resource sets, but not those of older code") {
  const test::scratch directory;
  directory.write("real.json", plan_text({{{"vax", "11/780", "", 1}, {entry_with("theirs")}}}));
  const std::string path = directory.path() / "link.json";
  std::filesystem::create_symlink("real.json", path);
  save_entries(path, {entry_with("v", 2)});
  save_entries(path, {entry_with("v", 4)});
  CHECK(stored(path).at(0).profiles.size() == 2);
  save_entries(path, {entry_with("v", 4, 2)});
  CHECK(stored(path).at(0).profiles.size() == 1);
  CHECK(directory.read("real.json") == has("theirs"));
  CHECK(std::filesystem::is_symlink(path));
}

TEST_CASE("a file that cannot be read is never overwritten") {
  const test::scratch directory;
  const std::string path = directory.path() / "plan.json";
  std::string notice;
  for (const std::string text : {R"({"format": "ecbundle-plan", "version": 3})", "{\"format\": "}) {
    directory.write("plan.json", text);
    CHECK(test::message_of<std::runtime_error>([&] { open_store(path, false, notice); }) ==
          has("leaving the plan"));
    CHECK_THROWS_AS(save_entries(path, {entry_with("v")}), std::runtime_error);
    CHECK(directory.read("plan.json") == text);
  }
  // In the cache, a damaged one is set aside.
  CHECK(open_store(path, true, notice).empty());
  CHECK(notice == has("plan.json.damaged"));
  CHECK(directory.read("plan.json.damaged") == "{\"format\": ");
}

}  // namespace
