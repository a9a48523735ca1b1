#include "bundler/read/probed.hpp"

#include <algorithm>

namespace ec::bundler {

std::string probed_annotation::text(const cursor& node, std::vector<text_edit> edits) const {
  unsigned at = node.begin();
  const unsigned end = node.end();
  if (at < begin || end < at || end > begin + source->text.size()) return {};
  std::ranges::sort(edits, {}, &text_edit::begin);
  std::string result;
  for (const text_edit& edit : edits) {
    if (edit.begin < at || edit.end > end) continue;
    result += source->text.substr(at - begin, edit.begin - at) + edit.replacement;
    at = edit.end;
  }
  return result + source->text.substr(at - begin, end - at);
}

std::optional<std::size_t> probed_annotation::parameter_index(const cursor& node) const {
  if (!node.is(CXCursor_DeclRefExpr)) return std::nullopt;
  const auto found = std::ranges::find(parameters, node.referenced());
  if (found == parameters.end()) return std::nullopt;
  return static_cast<std::size_t>(found - parameters.begin());
}

}  // namespace ec::bundler
