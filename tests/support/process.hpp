// Running programs, in directories that clean up after themselves.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace test {

struct finished {
  /// The exit status, or 128 plus the signal.
  int status;
  std::string out;
  std::string err;
};

/// `environment` has NAME=VALUE items. No EC_* variable is inherited.
finished run(const std::vector<std::string>& command,
             const std::vector<std::string>& environment = {},
             const std::filesystem::path& directory = ".");

/// A variable that Meson sets for the tests, such as the path of a program.
std::string given(const char* name);

std::string read(const std::filesystem::path& file);

class scratch {
 public:
  scratch();
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Makes directories as needed.
  void write(const std::string& name, const std::string& contents) const;
  [[nodiscard]] std::string read(const std::string& name) const { return test::read(path_ / name); }

 private:
  std::filesystem::path path_;
};

}  // namespace test
