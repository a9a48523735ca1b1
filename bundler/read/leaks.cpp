#include "bundler/read/leaks.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "base/cpu_table.hpp"
#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/installation.hpp"
#include "bundler/read/assembly.hpp"
#include "bundler/read/compiler.hpp"

namespace ec::bundler {
namespace {

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return text ? text.get() : name;
}

assembly compile(const wide_source& source) {
  compile_flags flags = source.flags;
  // These write files beside the output.
  std::erase_if(flags.flags, [](const std::string& flag) {
    return flag == "-fstack-usage" || flag.starts_with("-fcallgraph") ||
           flag.starts_with("-fopt-info");
  });
  const auto is_standard = [](std::string_view option) { return option.starts_with("-std="); };
  if (!flags.is_c && flags.only(is_standard).empty()) flags.flags.emplace_back("-std=c++20");
  const auto said =
      run_compiler(flags, {"-S", "-g1", "-DEC_DETAIL_READING", "-o", "-", "-idirafter",
                           own_headers(), "-x", flags.language(), source.file});
  if (!said) throw fatal_error("it cannot be run");
  if (!said->succeeded) throw fatal_error(first_error(*said));
  return read_assembly(said->out, flags.directory);
}

/// The symbols that have an instruction which the wrapper's CPU may lack, each with the first such.
std::map<std::string, std::string> wide_symbols(const assembly& code, const compile_flags& flags,
                                                const compile_flags& wrapper) {
  compile_flags assembler = toolchain_of(flags);
  std::string text;
  if (const compiler_facts& facts = *facts_of(flags); facts.target.starts_with("x86_64")) {
    // Only GNU's assembler can be limited. It passes over the names that it does not know.
    if (facts.is_clang) assembler.flags.emplace_back("-fno-integrated-as");
    text = ".arch generic64\n.arch .ibt\n.arch .nop\n";
    for (const std::string& name : enabled_by_flags(wrapper).features) {
      text +=
          fmt::format(".arch .{}\n.arch .{}\n", name, detail::find_feature(name)->target_spelling);
      if (name == "sahf" || name == "apxf")
        text += name == "sahf" ? ".arch .lahf_sahf\n" : ".arch .apx_f\n";
    }
  } else {
    std::ranges::copy(
        wrapper.only([](std::string_view option) { return option.starts_with("-m"); }),
        std::back_inserter(assembler.flags));
  }
  const auto first_line = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  // The last line shows that its complaints are being understood.
  const auto said = run_compiler(assembler, {"-c", "-o", "/dev/null", "-x", "assembler", "-"},
                                 text + code.instructions + "no_such_instruction\n");
  const words lines = detail::split(code.instructions, "\n");
  std::map<std::string, std::string> wide;
  bool is_understood = false;
  for (const std::string& complaint : detail::split(said ? said->err : "", "\n")) {
    const words fields = detail::split(complaint, ":");
    if (fields.size() < 3 || detail::lowercase(complaint).find("error") == std::string::npos)
      continue;
    const std::size_t index = detail::number_in<std::size_t>(fields[1]).value_or(0) - first_line;
    is_understood = is_understood || index == lines.size();
    if (index < lines.size())
      wide.emplace(code.owners[index], detail::split(lines[index], " \t").front());
  }
  if (!is_understood) throw fatal_error("its assembler does not answer");
  return wide;
}

class leak_finder {
 public:
  leak_finder(const wide_source& source, const compile_flags& wrapper)
      : source_(source),
        code_(compile(source)),
        wide_(wide_symbols(code_, source.flags, wrapper)) {}

  void report(const words& others, diagnostics& found) const {
    constexpr std::size_t most_reported = 8;
    std::size_t reported = 0;
    for (const auto& [name, each] : code_.symbols) {
      if (!each.is_weak || !each.is_function || !may_be_shared(each, others)) continue;
      const auto instruction = first_wide(reached_from(name, false));
      if (!instruction || ++reported > most_reported) continue;
      found.error(
          {source_.file},
          fmt::format("this file's copy of '{}' uses '{}', and the linker may keep it for portable "
                      "code too; make the function static, give it a type from an unnamed "
                      "namespace, or replace {} with [[gnu::target]] on the variant",
                      demangled(name), *instruction,
                      source_.wider.empty() ? "the pragma" : "the -m flags"),
          notes_for(each));
    }
    for (const std::string& name : code_.initialisers) {
      const std::set<std::string> reached = reached_from(name, true);
      const auto instruction = first_wide(reached);
      if (!instruction) continue;
      found.error(
          {source_.file},
          fmt::format("the initialiser of '{}' uses '{}', and runs on every CPU as the program "
                      "starts; make it constinit, or a static variable inside the variant",
                      fmt::join(variables_of(reached, name), "', '"), *instruction),
          notes_for({}));
    }
  }

 private:
  /// Not if every file compiles it for this target, or no other file has it.
  [[nodiscard]] bool may_be_shared(const symbol& function, const words& others) const {
    const place& at = function.where;
    if (at.file == source_.file) {
      const std::string text = read_input(at.file);
      std::string_view line = text;
      for (unsigned number = 1; number < at.line; ++number) line.remove_prefix(line.find('\n') + 1);
      line = detail::trim(line.substr(0, line.find('\n')));
      return std::ranges::any_of(others, [&](const std::string& other) {
        return read_input(other).find(line) != std::string::npos;
      });
    }
    return !source_.wider.empty() ||
           std::ranges::none_of(source_.listed.declarations, [&](const listed_declaration& each) {
             return each.file == at.file && each.first_line <= at.line &&
                    at.line <= each.end_line && !each.targets.empty() && !each.inherits_target;
           });
  }

  /// A function, and the code of this file that goes with it. An inline function takes its private
  /// helpers along. An initialiser takes all that it calls, but not a variant that it only points
  /// to.
  [[nodiscard]] std::set<std::string> reached_from(const std::string& root,
                                                   bool is_initialiser) const {
    std::set<std::string> reached{root};
    for (words pending{root}; !pending.empty();) {
      const auto from = code_.symbols.find(pending.back());
      pending.pop_back();
      if (from == code_.symbols.end()) continue;
      for (const std::string& name : from->second.mentions) {
        const auto to = code_.symbols.find(name);
        if (to == code_.symbols.end() || !to->second.is_function) continue;
        const bool is_private = !to->second.is_weak && !to->second.is_global;
        const bool goes_along = is_private || (is_initialiser && from->second.calls.contains(name));
        if (goes_along && reached.insert(name).second) pending.push_back(name);
      }
    }
    return reached;
  }

  [[nodiscard]] std::optional<std::string> first_wide(
      const std::set<std::string>& functions) const {
    for (const std::string& name : functions) {
      if (const auto found = wide_.find(name); found != wide_.end()) return found->second;
    }
    return std::nullopt;
  }

  /// Those that the functions mention; or if there are none, the initialiser itself.
  [[nodiscard]] std::set<std::string> variables_of(const std::set<std::string>& functions,
                                                   const std::string& initialiser) const {
    std::set<std::string> names;
    for (const std::string& function : functions) {
      const auto from = code_.symbols.find(function);
      if (from == code_.symbols.end()) continue;
      for (const std::string& name : from->second.mentions) {
        const auto to = code_.symbols.find(name);
        if (to != code_.symbols.end() && !to->second.is_function && !name.starts_with("_ZSt"))
          names.insert(demangled(name));
      }
    }
    return names.empty() ? std::set{demangled(initialiser)} : names;
  }

  [[nodiscard]] std::vector<note> notes_for(const symbol& function) const {
    std::vector<note> notes;
    if (function.where.line != 0) notes.push_back({function.where, "it is defined here"});
    if (const auto& pragma = source_.listed.far_reaching_pragma)
      notes.push_back({*pragma, "the pragma is here"});
    return notes;
  }

  const wide_source& source_;
  assembly code_;
  std::map<std::string, std::string> wide_;
};

}  // namespace

void check_leaks(const wide_source& source, const compile_flags& wrapper, const words& others,
                 diagnostics& found) try {
  leak_finder(source, wrapper).report(others, found);
} catch (const fatal_error& failure) {
  found.error({source.file},
              fmt::format("this file is built for a wider instruction set than the wrapper, and {} "
                          "must compile it to show that this is safe, but: {}",
                          source.flags.compiler, failure.what()));
}

}  // namespace ec::bundler
