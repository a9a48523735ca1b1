// Which header the generated file must include to see a declaration. It includes no more than
// that: the headers of two variant files need not get along, and may be slow to compile.
#pragma once

#include <map>
#include <set>

#include "bundler/model.hpp"
#include "bundler/read/unit.hpp"

namespace ec::bundler {

class header_map {
 public:
  explicit header_map(unit& parsed);

  /// Adds what makes `declared` visible. False if it is declared only in a source file.
  bool add_declaration(const cursor& declared, std::set<include>& into);

  /// Adds what makes a type visible, and returns a part of it that no header declares, if any.
  std::optional<cursor> add_type(CXType type, std::set<include>& into);

  /// Adds each header that a source file includes itself.
  void add_included_by(const std::string& source, std::set<include>& into);

  /// The real path of every file that was read.
  [[nodiscard]] std::set<std::string> files() const;

 private:
  const include& entry_point(const std::string& file);

  unit& parsed_;
  /// The #include lines that first led to each file, innermost first.
  std::map<std::string, std::vector<CXSourceLocation>> routes_;
  std::map<std::string, include> entry_points_;
};

}  // namespace ec::bundler
