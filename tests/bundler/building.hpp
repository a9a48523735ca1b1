// Generating, compiling and running programs that a test writes.
#pragma once

#include "tests/bundler/tool.hpp"

namespace test {

inline const std::string strict = " -O2 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror ";

class building : public workspace {
 public:
  /// In the shell, which has `ecbundle`, the four compilers, and the flags for the full runtime.
  [[nodiscard]] finished shell(const std::string& script,
                               std::vector<std::string> variables = {}) const {
    const std::filesystem::path runtime = given("RUNTIME");
    const std::string clang = given("CLANG");
    variables.insert(variables.end(),
                     {"CLANG_C=" + clang.substr(0, clang.size() - 2), "CPATH=" + given("INCLUDE"),
                      "LIBRARY_PATH=" + runtime.parent_path().string(),
                      "LD_LIBRARY_PATH=" + runtime.parent_path().string()});
    return run({"bash", "-ec", "ecbundle() { \"$ECBUNDLE\" \"$@\"; }\n" + script}, variables,
               path());
  }

  /// What it prints. It must succeed.
  std::string must(const std::string& script,
                   const std::vector<std::string>& variables = {}) const {
    const finished done = shell(script, variables);
    REQUIRE_MESSAGE(done.status == 0, script, "\n", done.out, done.err);
    return done.out;
  }

  /// What it complains of. It must fail with this status.
  [[nodiscard]] std::string refusal(const std::string& script, int status = 1) const {
    const finished done = shell(script);
    CHECK_MESSAGE(done.status == status, script, "\n", done.err);
    return done.err;
  }

  /// Reports a skip if it is not.
  [[nodiscard]] bool has_program(const std::string& name) const {
    const bool is_there = shell("command -v " + name).status == 0;
    if (!is_there) MESSAGE("SKIPPED: ", name, " is not installed");
    return is_there;
  }

  /// Whether an empty program from this compiler starts on qemu's model of an x86 CPU. Some C
  /// libraries ask for x86-64-v2. Reports a skip if not.
  [[nodiscard]] bool can_emulate(const std::string& compiler, const std::string& cpu) const {
    if (!has_program("qemu-x86_64")) return false;
    must("echo 'int main() {}' | " + compiler + " -x c++ -o empty -");
    const finished done = shell("qemu-x86_64 -cpu " + cpu + " ./empty");
    if (done.status != 0) MESSAGE("SKIPPED: ", compiler, " on ", cpu, ": ", done.err);
    return done.status == 0;
  }
};

}  // namespace test
