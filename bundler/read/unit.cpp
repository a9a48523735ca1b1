#include "bundler/read/unit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>

#include "bundler/files.hpp"
#include "bundler/read/toolchain.hpp"

namespace ec::bundler {
namespace {

constexpr std::string_view descriptor_directory = "/proc/self/fd/";

std::string main_text(std::span<const std::string> files, const std::deque<memory_file>& rounds) {
  std::string text;
  for (const std::string& file : files) text += fmt::format("#include \"{}\"\n", file);
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    // The parser reads one token ahead: the assertion keeps that from reaching the #include.
    text += fmt::format("int ec_round_{};\n_Static_assert(1, \"\");\n#include \"{}\"\n", i,
                        rounds[i].path());
  }
  return text;
}

struct callback_state {
  std::function<void(CXTranslationUnit, std::size_t)> run_round;
  std::size_t rounds;
  std::size_t next = 0;
  std::exception_ptr failure{};
};

void on_declaration(CXClientData data, const CXIdxDeclInfo* declaration) {
  auto& state = *static_cast<callback_state*>(data);
  if (state.next == state.rounds || declaration->entityInfo->kind != CXIdxEntity_Variable ||
      clang_Location_isFromMainFile(clang_getCursorLocation(declaration->cursor)) == 0) {
    return;
  }
  try {
    state.run_round(clang_Cursor_getTranslationUnit(declaration->cursor), state.next++);
  } catch (...) {  // Nothing may be thrown through clang's frames.
    state.failure = std::current_exception();
    state.next = state.rounds;
  }
}

}  // namespace

unit::unit(std::span<const std::string> files, const compile_flags& flags,
           std::span<const round> rounds)
    : is_c(flags.is_c), directory_(flags.directory), round_files_(rounds.size()) {
  // Not an "unsaved file": the indexer frees those, and then the unit that it returns does again.
  main_file_.write(main_text(files, round_files_));
  if (!parse(clang_arguments(flags, files.front()), rounds) &&
      !parse(clang_arguments(without_rejected(flags), files.front()), rounds)) {
    throw fatal_error(fmt::format("clang could not parse '{}' with the flags: {}", files.front(),
                                  fmt::join(flags.flags, " ")));
  }
}

bool unit::parse(const std::vector<std::string>& arguments, std::span<const round> rounds) {
  std::vector<const char*> argv;
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());

  callback_state state{[&](CXTranslationUnit partial, std::size_t index) {
                         unit_ = partial;
                         round_files_[index].write(rounds[index](*this));
                       },
                       rounds.size()};
  IndexerCallbacks callbacks{};
  callbacks.indexDeclaration = on_declaration;
  CXIndexAction action = clang_IndexAction_create(index_.get());
  CXTranslationUnit whole = nullptr;
  const int status = clang_indexSourceFile(
      action, &state, &callbacks, sizeof callbacks, CXIndexOpt_SkipParsedBodiesInSession,
      main_file_.path().c_str(), argv.data(), static_cast<int>(argv.size()), nullptr, 0, &whole,
      CXTranslationUnit_None);
  clang_IndexAction_dispose(action);
  unit_ = whole;
  finished_.reset(whole);
  if (state.failure) std::rethrow_exception(state.failure);
  return status == 0 && whole != nullptr;
}

position unit::locate(CXSourceLocation location) {
  position found;
  clang_getFileLocation(location, &found.file, &found.where.line, &found.where.column,
                        &found.offset);
  found.where.file = path_of(found.file);
  if (found.where.file.empty()) found.where = {};
  return found;
}

const std::string& unit::path_of(CXFile file) {
  const auto [entry, added] = paths_.try_emplace(file);
  if (added && file != nullptr) {
    const std::string name = take(clang_getFileName(file));
    if (!name.starts_with(descriptor_directory)) {
      // clang has resolved the path already, unless the file came from a cache of its own.
      entry->second = take(clang_File_tryGetRealPathName(file));
      if (entry->second.empty()) entry->second = fs::weakly_canonical(directory_ / name);
    }
  }
  return entry->second;
}

std::string_view unit::contents(CXFile file) const {
  std::size_t size = 0;
  const char* data = file != nullptr ? clang_getFileContents(unit_, file, &size) : nullptr;
  return data != nullptr ? std::string_view(data, size) : std::string_view();
}

bool unit::is_round(CXFile file, std::size_t index) const {
  return file != nullptr && take(clang_getFileName(file)) == round_files_[index].path();
}

}  // namespace ec::bundler
