#include "bundler/read/complaints.hpp"

#include <algorithm>
#include <memory>

#include "bundler/read/descriptions.hpp"

namespace ec::bundler {
namespace {

struct remark {
  position at;
  bool in_system_header;
  std::string text;
};

remark remark_of(unit& parsed, CXDiagnostic said) {
  const CXSourceLocation location = clang_getDiagnosticLocation(said);
  return {parsed.locate(location), clang_Location_isInSystemHeader(location) != 0,
          take(clang_getDiagnosticSpelling(said))};
}

/// The diagnostic itself, then its notes.
std::vector<remark> remarks_of(unit& parsed, CXDiagnostic said) {
  std::vector<remark> list{remark_of(parsed, said)};
  CXDiagnosticSet notes = clang_getChildDiagnostics(said);
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); ++i) {
    list.push_back(remark_of(parsed, clang_getDiagnosticInSet(notes, i)));
  }
  return list;
}

bool is_users(const remark& said) {
  return !said.in_system_header && !said.at.where.file.empty() &&
         !is_dsl_header(said.at.where.file);
}

std::optional<place> cause_in(const std::vector<remark>& remarks) {
  const auto cause = std::ranges::find_if(remarks, [](const remark& part) {
    return is_users(part) && !part.text.starts_with("in file included");
  });
  return cause != remarks.end() ? std::optional(cause->at.where) : std::nullopt;
}

diagnostic in_users_terms(const std::vector<remark>& remarks, const std::string& input) {
  const remark& first = remarks.front();
  diagnostic reworded{first.at.where, severity::error, first.text, {}};
  if (reworded.where.file.empty()) {  // Past the end of the input, as with a missing brace.
    const auto cause = std::ranges::find_if(remarks, is_users);
    reworded.where = cause != remarks.end() ? cause->at.where : place{input};
  }

  if (std::ranges::any_of(remarks, [](const remark& said) {
        return said.text == "expanded from macro 'EC_DETAIL_ANNOTATE'";
      })) {
    reworded.text =
        "misplaced annotation; put it after any 'template<...>' or 'extern \"C\"', and before "
        "the other specifiers and the result type";
    return reworded;
  }
  if (first.text.ends_with("file not found")) {
    reworded.text +=
        "; ecbundle takes -I flags from compile_commands.json, or from after '--', "
        "and a generated header needs Meson's 'depends:'";
  }
  if (first.text.find("'EC_") != std::string::npos && first.text.starts_with("unknown type name")) {
    reworded.text +=
        "; check its spelling, and include <ec/bundle.hpp>, or in C <ec/annotations.h>";
  }
  constexpr std::size_t most_notes = 4;
  for (const remark& said : std::span(remarks).subspan(1)) {
    if (is_users(said) && !said.text.starts_with("in file included") &&
        reworded.notes.size() < most_notes) {
      reworded.notes.push_back({said.at.where, said.text});
    }
  }
  return reworded;
}

}  // namespace

complaints gather_complaints(unit& parsed, std::size_t last_round, const std::string& input) {
  complaints sorted;
  // One mistake in a description draws many complaints.
  bool has_blamed_description = false;
  for (unsigned i = 0; i < clang_getNumDiagnostics(parsed.raw()); ++i) {
    const std::unique_ptr<void, void (*)(CXDiagnostic)> said(clang_getDiagnostic(parsed.raw(), i),
                                                             clang_disposeDiagnostic);
    const CXDiagnosticSeverity level = clang_getDiagnosticSeverity(said.get());
    const std::vector<remark> remarks = remarks_of(parsed, said.get());
    const remark& first = remarks.front();
    if (level < CXDiagnostic_Error) {
      const std::string_view rest = parsed.contents(first.at.file).substr(first.at.offset);
      if (rest.substr(0, rest.find('\n')).find("target") != std::string_view::npos)
        sorted.target_pragma = first.at.where;
      continue;
    }
    const auto in_round = [&](std::size_t round) {
      return std::ranges::find_if(remarks, [&](const remark& part) {
        return parsed.is_round(part.at.file, round) &&
               (&part == &first || part.text.find("requested here") != std::string::npos);
      });
    };
    const std::optional<place> cause = cause_in(remarks);
    const bool involves_dsl = std::ranges::any_of(
        remarks, [](const remark& part) { return is_dsl_header(part.at.where.file); });
    bool is_answer = false;
    for (std::size_t round = 0; round < last_round; ++round)
      is_answer = is_answer || parsed.is_round(first.at.file, round);
    const bool harmless = first.at.file == nullptr || (first.in_system_header && !cause);
    if (const auto probe = in_round(last_round); probe != remarks.end()) {
      sorted.in_probes.push_back({probe->at.offset, first.text, cause});
      has_blamed_description = has_blamed_description || involves_dsl;
    } else if (level != CXDiagnostic_Fatal && (has_blamed_description || is_answer || harmless)) {
      continue;
    } else if (involves_dsl && cause) {
      sorted.in_source.error(*cause, abridged(first.text));
      has_blamed_description = true;
    } else {
      sorted.in_source.add(in_users_terms(remarks, input));
    }
  }
  return sorted;
}

}  // namespace ec::bundler
