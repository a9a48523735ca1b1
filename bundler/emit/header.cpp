#include "bundler/emit/header.hpp"

#include "bundler/emit/definitions.hpp"
#include "bundler/emit/emit.hpp"

namespace ec::bundler {

std::string header_opening(const std::set<include>& declaring, const fs::path& directory) {
  std::string text(header_heading);
  text +=
      "#pragma once\n\n#if defined(__ECBUNDLE__) || defined(EC_DETAIL_LISTING) || "
      "defined(EC_DETAIL_READING)\n";
  for (const include& each : declaring) {
    const std::string line = include_line(each, directory);
    const std::size_t name = line.find(' ') + 1;
    text += fmt::format("#if __has_include({})\n{}#endif\n",
                        line.substr(name, line.size() - name - 1), line);
  }
  return text +
         "#else\n// NOLINT"
         "BEGIN\n";
}

std::string emit_header(const std::vector<bundle>& ranked, const std::string& path,
                        const file_names& names) {
  std::set<include> own;
  std::set<include> others{"<ec/detail/walk.hpp>"};
  for (const bundle& each : ranked) {
    if (!each.is_for_header()) continue;
    own.insert(each.around.includes.begin(), each.around.includes.end());
    if (each.declared.is_member()) others.insert({"<ec/detail/members.hpp>", "<utility>"});
    if (each.declared.is_instance && !each.declared.is_member()) continue;
    for (const measure* one :
         each.declared.is_member() ? each.measures() : std::vector<const measure*>())
      others.insert(one->around.includes.begin(), one->around.includes.end());
    for (const variant& one : each.variants) {
      if (one.is_description || !one.copied.empty()) continue;
      others.insert(one.around.includes.begin(), one.around.includes.end());
      if (one.declared.takes_context || one.leases()) others.insert("<ec/detail/wrapper.hpp>");
    }
  }
  own.erase(path);
  others.erase(path);
  const fs::path directory = fs::path(path).parent_path();
  writer out(names, false, string_literal(names(path)));
  out.raw(header_opening(own, directory));
  for (const include& each : own) out.raw(include_line(each, directory));
  for (const include& each : others) {
    if (!own.contains(each)) out.raw(include_line(each, directory));
  }
  for (const bundle& each : ranked) {
    if (each.is_for_header()) write_definition(each, ranked, true, out);
  }
  out.raw(header_closing);
  return std::move(out).text();
}

}  // namespace ec::bundler
