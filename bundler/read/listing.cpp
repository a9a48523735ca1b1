#include "bundler/read/listing.hpp"

#include <map>

#include "base/text.hpp"
#include "bundler/installation.hpp"
#include "bundler/read/compiler.hpp"
#include "bundler/read/features.hpp"
#include "bundler/read/tokens.hpp"

namespace ec::bundler {
namespace {

using tokens = std::vector<std::string_view>;

/// The string literals from `at` to the next ')', joined as `target("sse2" ",avx", "fma")` joins
/// them.
std::string strings_from(const tokens& all, std::size_t at) {
  std::string joined;
  for (; at < all.size() && all[at] != ")"; ++at) {
    if (all[at].starts_with('"')) joined += unquoted(all[at]);
    if (all[at] == ",") joined += ',';
  }
  return joined;
}

bool is_target_attribute(const tokens& all, std::size_t at) {
  return (all[at] == "target" || all[at] == "__target__") && at > 0 && at + 2 < all.size() &&
         (all[at - 1] == ":" || all[at - 1] == "(" || all[at - 1] == ",") && all[at + 1] == "(" &&
         all[at + 2].starts_with('"');
}

/// The targets that pragmas have put in force.
class pragma_stack {
 public:
  struct state {
    words targets;
    /// The first of those pragmas.
    place origin;
  };

  [[nodiscard]] const state& current() const { return pushed_.back(); }

  /// `line` is what follows "GCC" or "clang attribute".
  void obey(const tokens& line, const place& where) {
    const auto has = [&](std::string_view word) { return std::ranges::count(line, word) != 0; };
    if (has("push_options") || has("push")) pushed_.push_back(current());
    if ((has("pop_options") || has("pop")) && pushed_.size() > 1) pushed_.pop_back();
    if (has("reset_options")) pushed_.back() = {};
    const auto target = std::ranges::find_if(
        line, [](std::string_view word) { return word == "target" || word == "__target__"; });
    std::string added = strings_from(line, static_cast<std::size_t>(target - line.begin()));
    if (adds_nothing(added)) return;
    if (current().targets.empty()) pushed_.back().origin = where;
    pushed_.back().targets.push_back(std::move(added));
  }

 private:
  std::vector<state> pushed_{1};
};

class scanner {
 public:
  scanner(const compile_flags& flags, const compiler_facts& facts,
          const std::set<std::string>& given)
      : flags_(flags), facts_(facts), given_(given) {}

  listing scan(std::string_view text) && {
    for (bool starts_line = true; !text.empty();) {
      if (starts_line && text.front() == '#') {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(line.size());
        directive(line.substr(1));
        if (text.empty()) break;
      }
      const std::string_view token = next_token(text);
      starts_line = token == "\n" || (starts_line && token == " ");
      if (static_cast<unsigned char>(token.front()) > ' ') take(token);
      line_ += static_cast<unsigned>(std::ranges::count(token, '\n'));
    }
    // Templates and initialisers are compiled at the end of the file.
    if (!pragmas_.current().targets.empty()) note_reach();
    return std::move(found_);
  }

 private:
  void directive(std::string_view text) {
    tokens line;
    while (!text.empty()) {
      if (const std::string_view token = next_token(text); token != " " && token != "\t")
        line.push_back(token);
    }
    if (line.size() < 2) return;
    if (const auto number = detail::number_in<unsigned>(line[0])) {
      const auto [entry, added] = real_paths_.try_emplace(line[1]);
      std::error_code unknown;
      if (added)
        entry->second = fs::weakly_canonical(flags_.directory / unquoted(line[1]), unknown);
      file_ = &entry->second;
      line_ = *number - 1;
    } else if (line[0] == "pragma" && line.size() > 2) {
      const bool is_obeyed =
          facts_.is_clang ? line[1] == "clang" && line[2] == "attribute" : line[1] == "GCC";
      if (is_obeyed) pragmas_.obey(line, {*file_, line_, 1});
    }
  }

  void take(std::string_view token) {
    parentheses_ += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (parentheses_ > 0 || (token != ";" && token != "{" && token != "}")) {
      if (head_.empty()) first_line_ = line_;
      if (token == "ec_detail_annotation")
        markers_.emplace_back(head_.size(), place{*file_, line_, 1});
      return head_.push_back(token);
    }
    if (body_depth_ > 0) {
      // Of what is inside a class, only annotated members matter.
      if (!markers_.empty()) list_head(false);
      body_depth_ += token == "{" ? 1 : token == "}" ? -1 : 0;
      if (body_depth_ == 0 && listed_body_) found_.declarations[*listed_body_].end_line = line_;
    } else if (token == "}") {
      if (!scopes_.empty()) scopes_.pop_back();
    } else if (const auto opened = token == "{" ? scope_opened() : std::nullopt) {
      scopes_.push_back(scope() + *opened);
    } else {
      const bool is_listed = !head_.empty() && list_head(token == "{");
      listed_body_ = is_listed ? std::optional(found_.declarations.size() - 1) : std::nullopt;
      body_depth_ = token == "{" ? 1 : 0;
    }
    head_.clear();
    markers_.clear();
    parentheses_ = 0;
  }

  [[nodiscard]] std::string scope() const { return scopes_.empty() ? "" : scopes_.back(); }

  /// If the head is that of a namespace or of `extern "C"`, what it adds to the scope.
  [[nodiscard]] std::optional<std::string> scope_opened() const {
    if (head_.size() == 2 && head_[0] == "extern" && head_[1].starts_with('"')) return "";
    const auto keyword = std::ranges::find(head_, "namespace");
    if (flags_.is_c || keyword == head_.end()) return std::nullopt;
    std::string names;
    int depth = 0;
    for (const std::string_view token : std::span(keyword + 1, head_.end())) {
      depth += token == "(" || token == "[" ? 1 : token == ")" || token == "]" ? -1 : 0;
      if (depth == 0 && is_word_character(token.front()) && token != "inline" &&
          token != "__attribute__")
        names.append(token).append("::");
    }
    return names.empty() ? "::" : names;
  }

  /// Whether it defines a variable that may need code to initialise it.
  [[nodiscard]] bool is_initialised(bool has_body) const {
    int depth = 0;
    bool has_parameters = false;
    for (const std::string_view token : head_) {
      if (std::ranges::count(tokens{"template", "using", "constexpr", "constinit", "operator",
                                    "struct", "class", "enum", "union", "namespace"},
                             token) != 0)
        return false;
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      has_parameters = has_parameters || depth > 0;
      if (depth == 0 && token == "=") return true;
    }
    return has_body && !has_parameters;
  }

  void note_reach() {
    const place& origin = pragmas_.current().origin;
    const auto has_origin = [&](const std::string& directory) {
      return origin.file.starts_with(directory);
    };
    if (!found_.far_reaching_pragma && std::ranges::none_of(facts_.own, has_origin))
      found_.far_reaching_pragma = origin;
  }

  /// False if it is of no interest.
  bool list_head(bool has_body) {
    const auto& [under, origin] = pragmas_.current();
    const bool is_given = given_.contains(*file_);
    const bool inherits = !under.empty() && origin.file != *file_;
    if (inherits || (!under.empty() && is_given && is_initialised(has_body))) note_reach();
    words targets = under;
    for (std::size_t i = 0; i < head_.size(); ++i) {
      if (is_target_attribute(head_, i)) targets.push_back(strings_from(head_, i));
    }
    if (!is_given && targets.empty() && markers_.empty()) return false;

    listed_declaration listed{*file_, first_line_,        line_,   line_, scope(), {},
                              {},     std::move(targets), inherits};
    int depth = 0;
    for (std::size_t i = 0; i < head_.size(); ++i) {
      depth += head_[i] == "(" ? 1 : head_[i] == ")" ? -1 : 0;
      if (depth == 0 || (i + 1 < head_.size() && (head_[i + 1] == "(" || head_[i + 1] == ")")))
        listed.names.emplace(head_[i]);
    }
    for (const auto& [at, where] : markers_) {
      const std::string said = strings_from(head_, at);
      const auto colon = said.find(':');
      listed.annotations.push_back({where, said.substr(0, colon), said.substr(colon + 1)});
    }
    found_.declarations.push_back(std::move(listed));
    return true;
  }

  const compile_flags& flags_;
  const compiler_facts& facts_;
  const std::set<std::string>& given_;
  listing found_;

  std::map<std::string_view, std::string> real_paths_{{"", ""}};
  const std::string* file_ = &real_paths_.begin()->second;
  unsigned line_ = 1;
  pragma_stack pragmas_;
  /// Each in full.
  words scopes_;

  // The declaration that is being read.
  tokens head_;
  std::vector<std::pair<std::size_t, place>> markers_;
  unsigned first_line_ = 0;
  int parentheses_ = 0;
  int body_depth_ = 0;
  std::optional<std::size_t> listed_body_;
};

}  // namespace

listing list_declarations(std::span<const std::string> files, const compile_flags& flags,
                          const std::set<std::string>& given) {
  std::string includes;
  for (const std::string& file : files) includes += "#include \"" + file + "\"\n";
  words more{"-E", "-DEC_DETAIL_LISTING", "-idirafter", own_headers(), "-x", flags.language(), "-"};
  const auto is_standard = [](std::string_view option) { return option.starts_with("-std="); };
  if (!flags.is_c && flags.only(is_standard).empty()) more.emplace_back("-std=c++20");
  const compiler_facts* facts = facts_of(flags);
  const auto said = facts != nullptr ? run_compiler(flags, more, includes) : std::nullopt;
  if (!said) throw fatal_error("it cannot be run");
  if (!said->succeeded) throw fatal_error(first_error(*said));
  return scanner(flags, *facts, given).scan(said->out);
}

}  // namespace ec::bundler
