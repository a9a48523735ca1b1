// Running `ecbundle` on files that a test writes.
#pragma once

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace test {

class workspace : public scratch {
 public:
  [[nodiscard]] finished ecbundle(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), given("ECBUNDLE"));
    return run(arguments, {}, path());
  }

  /// The qualified names of all variants, bundle by bundle, in ranked order.
  [[nodiscard]] std::string variants_in(const std::string& generated) const {
    const std::string code = read(generated);
    const std::string marker = ".qualified_name = \"";
    std::vector<std::string> names;
    for (auto at = code.find(marker); at != std::string::npos; at = code.find(marker, at)) {
      at += marker.size();
      names.push_back(code.substr(at, code.find('"', at) - at));
    }
    return joined(names);
  }
};

}  // namespace test
