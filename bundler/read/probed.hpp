// An annotation's text as clang compiled it, inside a function with the right parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundler/read/marked.hpp"

namespace ec::bundler {

struct text_edit {
  unsigned begin;
  unsigned end;
  std::string replacement;
};

struct probed_annotation {
  const annotation* source;
  /// Where its text starts in the probe file.
  unsigned begin;
  std::vector<cursor> parameters{};
  /// The comma-separated expressions.
  std::vector<cursor> items{};

  /// Where `node` begins and ends in the probe file.
  [[nodiscard]] std::pair<unsigned, unsigned> extent(const cursor& node) const;
  [[nodiscard]] place locate(const cursor& node) const {
    return source->locate(extent(node).first - begin);
  }

  /// The text of `node`, with those of `edits` that lie inside it. Empty if it was not written, as
  /// with a default argument.
  [[nodiscard]] std::string text(const cursor& node, std::vector<text_edit> edits = {}) const;

  /// Which parameter `node` names, if it does.
  [[nodiscard]] std::optional<std::size_t> parameter_index(const cursor& node) const;
};

}  // namespace ec::bundler
