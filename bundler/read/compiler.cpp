#include "bundler/read/compiler.hpp"

#include <map>
#include <mutex>

#include "base/text.hpp"

namespace ec::bundler {
namespace {

struct answer {
  std::once_flag asked;
  std::optional<compiler_facts> facts;
  macro_names macros;
};

/// Whether it has the headers that come with a compiler, and not with a library.
bool is_compilers_own(const fs::path& directory) {
  return directory.filename() == "include-fixed" ||
         (fs::exists(directory / "stddef.h") && !fs::exists(directory / "stdio.h"));
}

void read_search_list(std::string_view verbose, const fs::path& from, compiler_facts& into) {
  bool is_listing = false;
  for (const std::string& line : detail::split(verbose, "\n")) {
    if (line.starts_with("Target: ")) into.target = line.substr(line.find(' ') + 1);
    if (line == "End of search list.") break;
    if (is_listing) {
      const fs::path directory = fs::weakly_canonical(from / line);
      (is_compilers_own(directory) ? into.own
       : into.own.empty()          ? into.before_own
                                   : into.after_own)
          .push_back(directory);
    }
    is_listing = is_listing || line == "#include <...> search starts here:";
  }
}

void ask(const compile_flags& flags, answer& into) {
  const auto said = run_compiler(flags, {"-v", "-E", "-dM", "-x", flags.language(), "-"});
  if (!said || !said->succeeded) return;
  std::map<std::string, std::string> values;
  for (const std::string& line : detail::split(said->out, "\n")) {
    const words parts = detail::split(line, " (");
    if (parts.size() < 2) continue;
    into.macros.insert(parts[1]);
    values[parts[1]] = parts.back();
  }
  compiler_facts facts;
  read_search_list(said->err, flags.directory, facts);
  facts.is_clang = values.contains("__clang__");
  facts.gnu_version =
      values["__GNUC__"] + "." + values["__GNUC_MINOR__"] + "." + values["__GNUC_PATCHLEVEL__"];
  if (!facts.target.empty()) into.facts = std::move(facts);
}

const answer& answer_for(const compile_flags& flags) {
  static std::mutex mutex;
  static std::map<std::tuple<fs::path, std::string, bool, words, words>, answer> known;
  std::unique_lock held(mutex);
  answer& found = known[{flags.directory, flags.compiler, flags.is_c, flags.flags, flags.others}];
  held.unlock();
  std::call_once(found.asked, ask, flags, found);
  return found;
}

}  // namespace

std::optional<process_result> run_compiler(const compile_flags& flags, const words& more,
                                           std::string_view input) {
  if (flags.compiler.empty()) return std::nullopt;
  words command{flags.compiler};
  for (const words* part : {&flags.flags, &flags.others, &more})
    command.insert(command.end(), part->begin(), part->end());
  command.emplace_back("-w");
  return detail::run_program(std::move(command), flags.directory, input);
}

compile_flags toolchain_of(compile_flags flags) {
  flags.flags = flags.only([](std::string_view option) {
    return option == "-target" || option.ends_with("sysroot") || option.starts_with("-stdlib=") ||
           option.starts_with("-nostd") || option.starts_with("--gcc-") || option == "-m32" ||
           option == "-m64" || option == "-mx32";
  });
  words& others = flags.others;
  // Each of those is followed by a part of -target-feature or -target-cpu.
  for (auto at = others.begin(); at != others.end();)
    at = *at == "-Xclang" ? others.erase(at, std::min(at + 2, others.end())) : at + 1;
  return flags;
}

const compiler_facts* facts_of(const compile_flags& flags) {
  const auto& facts = answer_for(toolchain_of(flags)).facts;
  return facts ? &*facts : nullptr;
}

std::optional<macro_names> compiler_macros(const compile_flags& flags) {
  const answer& said = answer_for(flags);
  return said.facts ? std::optional(said.macros) : std::nullopt;
}

std::string first_error(const process_result& failed) {
  const words lines = detail::split(failed.err, "\n");
  const auto found = std::ranges::find_if(
      lines, [](const std::string& line) { return line.find("error") != std::string::npos; });
  return found != lines.end() ? detail::printable(*found) : "it failed, and did not say why";
}

}  // namespace ec::bundler
