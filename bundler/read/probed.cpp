#include "bundler/read/probed.hpp"

#include <algorithm>

namespace ec::bundler {

std::pair<unsigned, unsigned> probed_annotation::extent(const cursor& node) const {
  // A node's own extent is wrong if it starts or ends with a comparison that C++20 has rewritten.
  const auto limit = static_cast<unsigned>(begin + source->text.size());
  std::pair<unsigned, unsigned> whole{limit, begin};
  for (const cursor& part : node.subtree()) {
    if (part.begin() < begin || part.end() > limit) continue;
    whole = {std::min(whole.first, part.begin()), std::max(whole.second, part.end())};
  }
  return whole;
}

std::string probed_annotation::text(const cursor& node, std::vector<text_edit> edits) const {
  auto [at, end] = extent(node);
  if (end <= at) return {};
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
