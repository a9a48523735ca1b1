#include "bundler/cli/list.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "bundler/cli/json.hpp"

namespace ec::bundler {
namespace {

void print(const any_bundle& listed) {
  fmt::print("{}  ({}:{})\n", listed.id(), listed.location().file, listed.location().line);
  if (!listed.metric().empty()) fmt::print("  metric: {}\n", listed.metric());
  const std::vector<verdict> verdicts = listed.explain_configuration().verdicts;
  std::size_t width = 0;
  for (const verdict& said : verdicts) width = std::max(width, said.variant.name().size());
  std::size_t position = 0;
  for (const verdict& said : verdicts) {
    const ec::variant& each = said.variant;
    std::string text = fmt::format("{}", fmt::join(each.requirements(), ", "));
    if (text.empty()) text = "always";
    if (each.rank() != 0) text += fmt::format("; rank {}", each.rank());
    if (each.may_decline()) text += "; may decline";
    if (!each.traits().empty()) text += fmt::format("; traits: {}", fmt::join(each.traits(), ", "));
    if (said.outcome != outcome::selected && said.outcome != outcome::applicable) {
      text += fmt::format("; NOT HERE: {}", said.reason());
    }
    fmt::print("  {}. {:{}}  {}  ({}:{})\n", ++position, each.name(), width, text,
               each.location().file, each.location().line);
  }
}

}  // namespace

void load_library(const std::string& library) {
  if (!fs::exists(library)) throw fatal_error(fmt::format("'{}': no such file", library));
  // An absolute path, so that the loader does not go searching for another of the same name.
  if (dlopen(fs::absolute(library).c_str(), RTLD_LAZY) == nullptr) {
    throw fatal_error(fmt::format("cannot load '{}' as a shared library: {}", library, dlerror()));
  }
}

void list(const std::string& library, bool json) {
  load_library(library);
  const std::vector<any_bundle> loaded = bundles();
  if (loaded.empty()) {
    throw fatal_error(
        fmt::format("'{}' has no bundles; is the generated file among its sources, and "
                    "is it linked with the shared ecbundle runtime?",
                    library));
  }
  if (json) {
    fmt::print("{}\n", listing_json(loaded));
    return;
  }
  for (const any_bundle& each : loaded) {
    if (&each != loaded.data()) fmt::print("\n");
    print(each);
  }
}

}  // namespace ec::bundler
