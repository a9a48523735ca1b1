// Running as a program does that has adopted its user's locale.
#pragma once

#include <clocale>
#include <cstdlib>
#include <locale>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace test {

/// For a while, the C and C++ libraries write 1234.5 otherwise. Pashto's decimal mark has two
/// bytes.
class foreign_locale {
 public:
  /// From the package `locales`.
  static bool is_installed() { return std::filesystem::exists("/usr/share/i18n/locales/ps_AF"); }

  foreign_locale() {
    REQUIRE(run({"localedef", "-i", "ps_AF", "-f", "UTF-8", made_.path() / "pashto"}).status == 0);
    std::locale::global({std::locale::classic(), new marks});
    setenv("LOCPATH", made_.path().c_str(), 1);
    REQUIRE(std::setlocale(LC_NUMERIC, "pashto") != nullptr);
    unsetenv("LOCPATH");
    REQUIRE(std::to_string(0.5) == "0\u066b500000");
  }
  foreign_locale(const foreign_locale&) = delete;
  foreign_locale& operator=(const foreign_locale&) = delete;
  ~foreign_locale() { std::locale::global(std::locale::classic()); }

 private:
  struct marks : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\1"; }
  };

  scratch made_;
};

}  // namespace test
