#include "bundler/read/toolchain.hpp"

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "bundler/installation.hpp"

namespace ec::bundler {
namespace {

/// The CUDA toolkit: where the flags find its headers, or else where CUDA_PATH or nvcc is.
fs::path cuda_root(const compile_flags& flags) {
  std::vector<fs::path> below_root;
  for (const std::string& word : flags.flags) below_root.push_back(flags.directory / word);
  if (const char* root = std::getenv("CUDA_PATH")) below_root.push_back(fs::path(root) / "include");
  for (const std::string& directory : detail::split(detail::environment_variable("PATH"), ":"))
    below_root.emplace_back(directory);
  below_root.emplace_back("/usr/local/cuda/bin");
  std::error_code ignored;
  for (const fs::path& directory : below_root) {
    const fs::path root = fs::weakly_canonical(directory / "..", ignored);
    if (fs::exists(root / "include/cuda_runtime.h", ignored) &&
        fs::exists(root / "bin/nvcc", ignored))
      return root;
  }
  throw fatal_error(
      "reading a .cu file takes the CUDA toolkit; put nvcc on PATH, or set CUDA_PATH");
}

words language_arguments(const compile_flags& flags, const fs::path& file) {
  if (!is_cuda_file(file)) return {"-x", flags.language()};
  const fs::path root = cuda_root(flags);
  return {"-xcuda",   "--cuda-host-only",    "-nocudalib", "--cuda-path=" + root.string(),
          "-isystem", root / "include/cccl", "-idirafter", own_headers() / "ec/detail/cuda_shim"};
}

/// By its own account, or else by its name, as in "/usr/bin/aarch64-linux-gnu-g++-12".
words target_arguments(const compile_flags& flags) {
  if (const compiler_facts* facts = facts_of(flags)) return {"-target", facts->target};
  words given = flags.only([](std::string_view option) { return option == "-target"; });
  const std::string name = fs::path(flags.compiler).filename();
  const std::string system = "-linux-";
  const auto at = name.find(system);
  if (!given.empty() || at == std::string::npos) return given;
  return {"-target", name.substr(0, name.find('-', at + system.size()))};
}

/// The compiler's libraries, around clang's own <stddef.h> and intrinsics.
words header_arguments(const compile_flags& flags) {
  const compiler_facts* facts = facts_of(flags);
  if (facts == nullptr) return {};
  words arguments{"-nostdlibinc"};
  for (const std::string& each : facts->before_own)
    arguments.insert(arguments.end(), {"-isystem", each});
  // Last come the headers that only that compiler has, such as <omp.h>.
  for (const words* list : {&facts->after_own, &facts->own}) {
    for (const std::string& each : *list) arguments.insert(arguments.end(), {"-idirafter", each});
  }
  return arguments;
}

/// Clauses are tried out in C++20, which takes nearly all older code.
void raise_standard(std::string& flag) {
  const auto year = flag.starts_with("-std=") ? flag.find("++") : std::string::npos;
  if (year != std::string::npos && flag[year + 2] != '2') flag.replace(year + 2, 2, "20");
}

/// Of a few lines, with no headers.
struct small_parse {
  bool has_started = false;
  bool has_complained = false;
  macro_names macros{};
  /// Of the last variable.
  std::optional<constant_value> value{};
};

small_parse parse_text(const compile_flags& flags, const words& more,
                       const std::string& text = {}) {
  words arguments = target_arguments(flags);
  arguments.insert(arguments.end(), more.begin(), more.end());
  std::vector<const char*> argv;
  for (const std::string& each : arguments) argv.push_back(each.c_str());
  CXUnsavedFile file{"/ecbundle-text.cpp", text.c_str(), text.size()};
  const std::unique_ptr<void, void (*)(CXIndex)> index(clang_createIndex(0, 0), clang_disposeIndex);
  const std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> parsed(
      clang_parseTranslationUnit(index.get(), file.Filename, argv.data(),
                                 static_cast<int>(argv.size()), &file, 1,
                                 CXTranslationUnit_DetailedPreprocessingRecord),
      clang_disposeTranslationUnit);
  if (!parsed) return {};
  small_parse result{true, clang_getNumDiagnostics(parsed.get()) != 0};
  for (const cursor& each : cursor(clang_getTranslationUnitCursor(parsed.get())).children()) {
    if (each.is(CXCursor_MacroDefinition)) result.macros.insert(each.name());
    if (each.is(CXCursor_VarDecl) && !each.children().empty())
      result.value = each.children().back().evaluate();
  }
  return result;
}

}  // namespace

bool is_cuda_file(const fs::path& file) {
  const std::string extension = detail::lowercase(file.extension().string());
  return extension == ".cu" || extension == ".cuh";
}

words clang_arguments(const compile_flags& flags, const fs::path& file) {
  words arguments = language_arguments(flags, file);
  const auto add = [&](const words& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  };
  add(target_arguments(flags));
  if (!flags.is_c) add({"-std=c++20"});
  add(flags.only([](std::string_view option) { return option != "-include"; }));
  std::ranges::for_each(arguments, raise_standard);
  // Past the driver, which would pick up a precompiled header made by another compiler.
  for (const std::string& word :
       flags.only([](std::string_view option) { return option == "-include"; }))
    add({"-Xclang", word});
  add(header_arguments(flags));
  add({"-working-directory", flags.directory, "-D__ECBUNDLE__", "-idirafter", own_headers(),
       "-ferror-limit=0", "-Wno-everything", "-Wunknown-pragmas"});
  if (!flags.is_assumed && facts_of(flags) != nullptr && !is_cuda_file(file))
    add({"-DEC_DETAIL_COMPILER_IS_KNOWN"});
  return arguments;
}

compile_flags without_rejected(compile_flags flags) {
  const compile_flags whole = flags;
  std::erase_if(flags.flags, [&](const std::string& flag) {
    const bool may_stop_it = flag.starts_with("-m") || flag.starts_with("-f") ||
                             flag.starts_with("-O") || flag.starts_with("-std=");
    return may_stop_it && !parse_text(whole, {flag}).has_started;
  });
  return flags;
}

std::optional<macro_names> clang_macros(const compile_flags& flags) {
  words machine = flags.only([](std::string_view option) { return option.starts_with("-m"); });
  machine.emplace_back("-w");
  small_parse parsed = parse_text(flags, machine);
  if (!parsed.has_started || parsed.has_complained) return std::nullopt;
  return std::move(parsed.macros);
}

std::optional<constant_value> clang_value(const compile_flags& flags, std::string_view expression) {
  return parse_text(flags, {"-w"}, "const auto value = " + std::string(expression) + ";").value;
}

}  // namespace ec::bundler
