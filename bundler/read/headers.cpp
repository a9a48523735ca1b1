#include "bundler/read/headers.hpp"

#include "bundler/files.hpp"

namespace ec::bundler {
namespace {

/// Whether `<name>` is surely safe to include by itself: a standard header, or one of ours.
bool stands_alone(std::string_view spelled) {
  return spelled.starts_with("<ec/") || spelled.find('/') == std::string_view::npos;
}

/// The `<name>` at this position, or nothing if it is quoted or computed.
std::string angled_name(const unit& parsed, const position& at) {
  const std::string_view rest = parsed.contents(at.file).substr(at.offset);
  return rest.starts_with('<') ? std::string(rest.substr(0, rest.find('>') + 1)) : "";
}

}  // namespace

header_map::header_map(unit& parsed) : parsed_(parsed) {
  const auto visit = [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData data) {
    auto& self = *static_cast<header_map*>(data);
    if (const std::string& path = self.parsed_.path_of(file); !path.empty()) {
      self.routes_.try_emplace(path, stack, stack + depth);
    }
  };
  clang_getInclusions(parsed.raw(), visit, this);
}

const include& header_map::entry_point(const std::string& file) {
  const auto [entry, added] = entry_points_.try_emplace(file);
  if (!added) return entry->second;
  // Outward from the declaration, as far as the line in the user's source that brought it in.
  include alone;
  include outermost = file;
  std::string included = file;
  for (const CXSourceLocation& line : routes_[file]) {
    const position at = parsed_.locate(line);
    const std::string spelled = angled_name(parsed_, at);
    CXTranslationUnit raw = parsed_.raw();
    const bool system = clang_Location_isInSystemHeader(clang_getLocationForOffset(
                            raw, clang_getFile(raw, included.c_str()), 0)) != 0;
    const bool by_name = !spelled.empty() && (system || spelled.starts_with("<ec/"));
    outermost = by_name ? spelled : included;
    if (by_name && stands_alone(spelled)) alone = spelled;
    if (at.where.file.empty() || is_source_file(at.where.file)) break;
    included = at.where.file;
  }
  return entry->second = alone.empty() ? outermost : alone;
}

bool header_map::add_declaration(const cursor& declared, std::set<include>& into) {
  bool visible = false;
  for (const cursor& each : {declared, declared.first_declaration()}) {
    const std::string file = parsed_.locate(each.location()).where.file;
    if (is_source_file(file)) continue;
    visible = true;  // With no file, it is built in or part of the clause itself.
    if (!file.empty()) into.insert(entry_point(file));
  }
  return visible;
}

std::optional<cursor> header_map::add_type(CXType type, std::set<include>& into) {
  for (const cursor& declared : declarations_in(type)) {
    if (!add_declaration(declared, into)) return declared;
  }
  return std::nullopt;
}

void header_map::add_included_by(const std::string& source, std::set<include>& into) {
  for (const auto& [path, route] : routes_) {
    if (!route.empty() && !is_source_file(path) &&
        parsed_.locate(route.front()).where.file == source)
      into.insert(entry_point(path));
  }
}

std::set<std::string> header_map::files() const {
  std::set<std::string> paths;
  for (const auto& [path, route] : routes_) paths.insert(path);
  return paths;
}

}  // namespace ec::bundler
