#include "bundler/read/flags.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "bundler/files.hpp"

namespace ec::bundler {
namespace {

using namespace std::string_view_literals;
using spellings = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view flag, spellings prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view p) { return flag.starts_with(p); });
}

enum class fate : std::uint8_t { parsing, compiler_only, dropped };

/// Its value is joined on, or is the next word. After the long form, a joined one follows a '='.
struct valued_option {
  std::string_view name;
  std::string_view long_name{};
  fate goes = fate::parsing;
};

/// Where one name starts with another, the longer comes first.
constexpr valued_option valued_options[] = {{"-I", "--include-directory"},
                                            {"-D", "--define-macro"},
                                            {"-U", "--undefine-macro"},
                                            {"-include-pch", "", fate::dropped},
                                            {"-include", "--include"},
                                            {"-imacros", "--imacros"},
                                            {"-idirafter", "--include-directory-after"},
                                            {"-iprefix", "--include-prefix"},
                                            {"-iwithprefixbefore", "--include-with-prefix-before"},
                                            {"-iwithprefix", "--include-with-prefix"},
                                            {"-iwithprefix", "--include-with-prefix-after"},
                                            {"-iquote"},
                                            {"-isystem-after"},
                                            {"-isystem"},
                                            {"-cxx-isystem"},
                                            {"-isysroot"},
                                            {"--sysroot", "--sysroot"},
                                            {"-target", "--target"},
                                            {"-B", "--prefix", fate::compiler_only},
                                            {"--param", "--param", fate::compiler_only},
                                            {"--config", "--config", fate::compiler_only},
                                            {"-o", "--output", fate::dropped},
                                            {"-x", "--language", fate::dropped},
                                            {"-MF", "", fate::dropped},
                                            {"-MJ", "", fate::dropped},
                                            {"-MQ", "", fate::dropped},
                                            {"-MT", "", fate::dropped},
                                            {"-mllvm", "", fate::dropped},
                                            {"-Xlinker", "--for-linker", fate::dropped},
                                            {"-Xassembler", "--for-assembler", fate::dropped},
                                            {"--serialize-diagnostics", "", fate::dropped}};

fate fate_of(std::string_view flag) {
  // These load, write or print things.
  if (starts_with_any(flag, {"-fplugin",
                             "-fpass-plugin",
                             "-fmodule",
                             "-fprofile",
                             "-ftime-",
                             "-fdiagnostics",
                             "-fdump",
                             "-fsave-",
                             "-flto",
                             "-fpch",
                             "-fdeps",
                             "-fpreprocessed",
                             "-fsyntax-only",
                             "-ferror-limit",
                             "-fcoverage",
                             "-ftest-coverage",
                             "-fdirectives-only",
                             "-M",
                             "-W",
                             "-g",
                             "-d",
                             "-pedantic",
                             "-save-temps",
                             "--save-temps",
                             "--coverage",
                             "--write-",
                             "--compile",
                             "-emit-"}) ||
      std::ranges::count(spellings{"-", "--", "-c", "-S", "-E", "-P", "-C", "-CC", "-H", "-v"},
                         flag) != 0) {
    return fate::dropped;
  }
  // The -f, -m and -O flags define macros.
  return starts_with_any(flag, {"-std=", "-stdlib=", "-f", "-m", "-O", "-pthread", "-nostdinc",
                                "-nostdlibinc", "-trigraphs", "--gcc-"})
             ? fate::parsing
             : fate::compiler_only;
}

words split_words(std::string_view text, bool is_response_file) {
  words list;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && " \t\r\n"sv.find(c) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) list.emplace_back();
    const bool escapes = c == '\\' && i + 1 < text.size() &&
                         (is_response_file || quote == 0 ||
                          (quote == '"' && "\"\\$`"sv.find(text[i + 1]) != std::string_view::npos));
    if (escapes) {
      list.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      list.back() += c;
    }
  }
  return list;
}

class command_reader {
 public:
  command_reader(compile_flags& into, const fs::path& source) : into_(into), source_(source) {}

  void read(std::span<const std::string> arguments) {
    words all;
    expand(arguments, all, 0);
    // The driver hands these on after its own.
    words passed_on;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::string& flag = all[i];
      if (starts_with_any(flag, {"-Wp,", "-Xcompiler="})) {
        for (std::string& each : detail::split(flag.substr(flag.find_first_of(",=") + 1), ","))
          passed_on.push_back(std::move(each));
      } else if (flag == "-Xpreprocessor" || flag == "-Xclang" || flag == "-Xcompiler") {
        if (++i < all.size()) passed_on.push_back(all[i]);
      } else {
        take(all, i, false);
      }
    }
    for (std::size_t i = 0; i < passed_on.size(); ++i) {
      const std::string& flag = passed_on[i];
      if (flag == "-MD" || flag == "-MMD") {
        ++i;  // Here those name their file.
      } else if ((flag == "-target-feature" || flag == "-target-cpu") && i + 1 < passed_on.size()) {
        into_.others.insert(into_.others.end(), {"-Xclang", flag, "-Xclang", passed_on[++i]});
      } else {
        take(passed_on, i, true);
      }
    }
  }

 private:
  void expand(std::span<const std::string> arguments, words& into, unsigned depth) {
    constexpr unsigned deepest = 8;
    constexpr std::size_t most_words = 100'000;
    for (const std::string& argument : arguments) {
      if (++words_seen_ > most_words)
        throw fatal_error("a command has more than 100,000 words, with its response files");
      if (!argument.starts_with('@')) {
        into.push_back(argument);
        continue;
      }
      if (depth == deepest)
        throw fatal_error("response files nest more than 8 deep at " + detail::shown(argument));
      const fs::path file = into_.directory / argument.substr(1);
      into_.response_files.insert(file);
      if (std::error_code unknown; fs::is_regular_file(file, unknown))
        expand(split_words(without_byte_order_mark(read_input(file)), true), into, depth + 1);
    }
  }

  /// If `all[at]` is this option, its value. Moves `at` on if that is the next word.
  static std::optional<std::string> value_of(std::string_view name, const words& all,
                                             std::size_t& at) {
    const std::string_view flag = all[at];
    if (name.empty() || !flag.starts_with(name)) return std::nullopt;
    if (flag == name) return at + 1 < all.size() ? all[++at] : "";
    if (!name.starts_with("--")) return std::string(flag.substr(name.size()));
    return flag[name.size()] == '=' ? std::optional(all[at].substr(name.size() + 1)) : std::nullopt;
  }

  /// The short form of a long option that takes no word of its own there.
  static std::string short_form(const words& all, std::size_t& at) {
    if (const auto standard = value_of("--std", all, at)) return "-std=" + *standard;
    if (const auto library = value_of("--stdlib", all, at)) return "-stdlib=" + *library;
    if (const auto machine = value_of("--machine", all, at)) return "-m" + *machine;
    const std::string& flag = all[at];
    if (flag.starts_with("--machine-")) return "-m" + flag.substr(flag.find('-', 2) + 1);
    if (flag == "--optimize") return "-O";
    if (flag.starts_with("--optimize=")) return "-O" + flag.substr(flag.find('=') + 1);
    return flag == "--no-standard-includes" ? "-nostdinc" : flag;
  }

  void take(const words& all, std::size_t& at, bool is_passed_on) {
    const auto keep = [&](fate goes, std::initializer_list<std::string> parts) {
      // The driver may not know what is meant for the stage behind it.
      if (goes == fate::dropped || (is_passed_on && goes != fate::parsing)) return;
      words& list = goes == fate::parsing ? into_.flags : into_.others;
      list.insert(list.end(), parts);
    };
    for (const auto& [name, long_name, goes] : valued_options) {
      auto value = value_of(long_name, all, at);
      if (!value) value = value_of(name, all, at);
      if (!value) continue;
      // nvcc has -isystem=DIRECTORY. In a word of its own, a '=' stands for the sysroot.
      if (name == "-isystem" && all[at] == "-isystem" + *value && value->starts_with('='))
        value->erase(0, 1);
      if (value->empty()) return;
      return keep(name == "-I" && value == "-" ? fate::compiler_only : goes,
                  {std::string(name), *value});
    }
    const std::string flag = short_form(all, at);
    const bool is_source =
        !flag.starts_with('-') && fs::path(flag).filename() == source_.filename();
    if (is_source || flag.empty() || (is_passed_on && flag.starts_with("-fno-pch"))) return;
    keep(fate_of(flag), {flag});
  }

  compile_flags& into_;
  const fs::path& source_;
  std::size_t words_seen_ = 0;
};

/// It stands before the compiler.
bool is_launcher(const std::string& word) {
  const std::string name = fs::path(word).filename();
  const bool is_assignment = !word.starts_with('-') && word.find('=') < word.find('/');
  return is_assignment ||
         std::ranges::count(spellings{"ccache", "sccache", "distcc", "icecc", "buildcache", "env"},
                            name) != 0;
}

std::string usual_compiler(bool is_c) {
  const words usual = split_command(detail::environment_variable(is_c ? "CC" : "CXX"));
  const auto named = std::ranges::find_if_not(usual, is_launcher);
  return named != usual.end() ? *named : is_c ? "cc" : "c++";
}

}  // namespace

compile_flags in_language(compile_flags flags, bool is_c) {
  flags.is_c = is_c;
  if (flags.is_assumed) flags.compiler = usual_compiler(is_c);
  std::erase_if(flags.flags, [&](const std::string& flag) {
    return (flag.starts_with("-std=") || flag.starts_with("-stdlib=")) &&
           (flag.find("++") != std::string::npos) == is_c;
  });
  return flags;
}

words compile_flags::only(bool (*wanted)(std::string_view)) const {
  words kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const bool is_wanted = wanted(flags[i]);
    const bool has_value = std::ranges::count(valued_options, flags[i], &valued_option::name) != 0;
    if (is_wanted) kept.push_back(flags[i]);
    if (has_value && ++i < flags.size() && is_wanted) kept.push_back(flags[i]);
  }
  return kept;
}

words split_command(std::string_view command) { return split_words(command, false); }

compile_flags read_command(const fs::path& directory, std::span<const std::string> command,
                           const fs::path& source) {
  compile_flags read;
  read.directory = directory;
  command = {std::ranges::find_if_not(command, is_launcher), command.end()};
  if (!command.empty() && !starts_with_any(command.front(), {"-", "@"})) {
    read.compiler = command.front();
    command = command.subspan(1);
  }
  command_reader(read, source).read(command);
  // nvcc hands the host's code to the usual compiler.
  if (fs::path(read.compiler).filename() == "nvcc") read.compiler.clear(), read.others.clear();
  if (read.compiler.empty() && std::ranges::count(read.flags, "-target") == 0) {
    read.compiler = usual_compiler(false);
    read.is_assumed = true;
  }
  return in_language(std::move(read), is_c_file(source));
}

}  // namespace ec::bundler
