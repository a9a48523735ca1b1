#include "bundler/standalone/targets.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/features.hpp"
#include "bundler/read/toolchain.hpp"

namespace ec::bundler {
namespace {

using detail::architecture;

section_family family_of(std::string_view triple) {
  const std::string_view cpu = triple.substr(0, triple.find('-'));
  if (cpu == "x86_64" || cpu == "amd64") return architecture::x86;
  return cpu == "aarch64" || cpu == "arm64" ? section_family(architecture::arm) : std::nullopt;
}

section_family family_of(const compile_flags& flags) {
  if (const compiler_facts* facts = facts_of(flags)) return family_of(facts->target);
  const macro_names macros = clang_macros(toolchain_of(flags)).value_or(macro_names());
  if (macros.contains("__x86_64__")) return architecture::x86;
  return macros.contains("__aarch64__") ? section_family(architecture::arm) : std::nullopt;
}

bool is_for(const compile_flags& flags, const std::string& triple) {
  const compiler_facts* facts = facts_of(flags);
  const auto is_linux = [](const std::string& of) {
    return of.find("-linux") != std::string::npos;
  };
  return facts != nullptr && family_of(facts->target) == family_of(triple) &&
         (facts->target == triple || (is_linux(facts->target) && is_linux(triple)));
}

/// With the same clang, or else Debian's cross compiler, or else none.
compile_flags retargeted(compile_flags flags, const std::string& triple) {
  if (triple.empty() || is_for(flags, triple)) return flags;
  const compiler_facts* own = facts_of(flags);
  const bool is_clang = own != nullptr && own->is_clang;
  flags.others.clear();
  if (family_of(flags) != family_of(triple))
    flags.flags = flags.only([](std::string_view option) { return !option.starts_with("-m"); });
  flags.flags = flags.only(
      [](std::string_view option) { return option != "-target" && !option.ends_with("sysroot"); });
  if (!is_clang) {
    flags.compiler = triple + (flags.is_c ? "-gcc" : "-g++");
    if (facts_of(flags) != nullptr) return flags;
    flags.compiler.clear();
    flags.flags.emplace_back("-ffreestanding");
  }
  flags.flags.insert(flags.flags.end(), {"-target", triple});
  return flags;
}

struct attempt {
  std::string triple;
  architecture family;
  input_files inputs{};
  program read{};
  diagnostics found{};
};

attempt plan(const std::string& triple, const input_files& inputs, const compile_flags& wrapper) {
  const section_family family = triple.empty() ? family_of(wrapper) : family_of(triple);
  if (!family) {
    throw fatal_error(
        fmt::format("{} is not for x86_64 or aarch64; give a --target such as x86_64-linux-gnu, "
                    "and every other "
                    "architecture gets the variants that need no CPU feature",
                    triple.empty() ? "the compiler" : "the target " + detail::shown(triple)));
  }
  attempt made{triple, *family};
  for (const auto& [file, flags] : inputs) {
    const bool is_wide = !enabled_by_flags(flags).without(enabled_by_flags(wrapper)).empty();
    if (!is_wide || family_of(flags) == family)
      made.inputs.emplace(file, retargeted(flags, triple));
  }
  return made;
}

/// Whether another target reads it, and finds nothing in it that could run on this one.
bool is_for_another(const std::string& file, const attempt& here, const std::vector<attempt>& all) {
  return std::ranges::any_of(all, [&](const attempt& other) {
    const bool has_failed = other.read.faulty.contains(file) && other.read.faulty.at(file);
    return &other != &here && other.inputs.contains(file) && !has_failed &&
           std::ranges::none_of(other.read.variants, [&](const variant& each) {
             const bool is_its_own = each.declared.where.file == file ||
                                     (each.declared.is_defined && !each.declared.from_header);
             return each.found_in == file && is_its_own && can_run(each, here.family);
           });
  });
}

}  // namespace

std::vector<reading> read_for_targets(const words& triples, const input_files& inputs,
                                      const compile_flags& wrapper, const reading_options& options,
                                      diagnostics& found) {
  std::vector<attempt> all;
  for (const std::string& triple : triples.empty() ? words{""} : triples)
    all.push_back(plan(triple, inputs, wrapper));
  std::ranges::stable_sort(all, {}, &attempt::family);
  if (const auto twin = std::ranges::adjacent_find(all, {}, &attempt::family); twin != all.end()) {
    throw fatal_error(
        fmt::format("the targets '{}' and '{}' have one architecture; give one, since "
                    "its section serves every operating system",
                    twin[0].triple, twin[1].triple));
  }
  const auto read = [&](attempt& each) {
    each.found = {};
    each.read = read_inputs(each.inputs, retargeted(wrapper, each.triple), options, each.found);
  };
  std::ranges::for_each(all, read);
  for (attempt& each : all) {
    const auto is_foreign = [&](const input_files::value_type& input) {
      return is_source_file(input.first) && each.read.faulty.contains(input.first) &&
             is_for_another(input.first, each, all);
    };
    if (std::erase_if(each.inputs, is_foreign) > 0) read(each);
  }

  std::vector<reading> readings;
  for (attempt& each : all) {
    for (diagnostic said : each.found.sorted()) {
      const auto is_said_too = [&](const attempt& other) {
        return std::ranges::count(other.found.sorted(), said) != 0;
      };
      if (!std::ranges::all_of(all, is_said_too)) said.text += " (for " + each.triple + ")";
      found.add(std::move(said));
    }
    readings.push_back({each.family, std::move(each.read)});
  }
  return readings;
}

}  // namespace ec::bundler
