#include "dispatch/extension.hpp"

#include <dlfcn.h>

#include <ec/detail/once.hpp>
#include <ec/plugin.hpp>
#include <filesystem>
#include <map>
#include <utility>

#include "base/loader.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"

namespace ec::detail {
namespace {

using extension_list = std::vector<const extension_record*>;

/// All that have been accepted. Guarded by the runtime's lock.
extension_list& known_extensions() {
  static auto* const list = new extension_list;
  return *list;
}

/// What a plugin's initialisers have offered, while `load_plugin` runs them.
struct offer {
  extension_list extensions;
  std::string fault;
};

thread_local offer* current_offer = nullptr;

/// One at a time, or a second loader of one file could return before the first had accepted it.
constinit std::recursive_mutex loading;
const fork_handlers freeing([] { std::construct_at(&loading); });

std::string place_of(const location& where) {
  return std::string(where.file) + ":" + digits_of(where.line);
}

std::string version_mismatch(unsigned theirs) {
  return "it was generated for ABI version " + digits_of(theirs) +
         ", and this runtime has version " + digits_of(abi_version) +
         "; generate and build it again";
}

/// The bundle itself, or an interface to it.
bool extends(const extension_record& added, const bundle_record& bundle) {
  return std::string_view(added.signature) == bundle.signature &&
         (std::string_view(added.name) == bundle.name ||
          std::string_view(bundle.interface_of).starts_with(std::string(added.name) + "("));
}

/// Why a bundle cannot take `added` after `earlier` ones, or empty.
std::string clash(const extension_record& added, const bundle_record& bundle,
                  const extension_list& earlier) {
  for (const type_layout& theirs : added.layouts) {
    for (const type_layout& ours : bundle.layouts) {
      if (std::string_view(ours.name) != theirs.name || ours.hash == theirs.hash) continue;
      return "its '" + std::string(theirs.name) + "' (" + place_of(added.where) +
             ") has another layout than that of " + bundle.id + " (" + place_of(bundle.where) +
             "); build both from the same header";
    }
  }
  for (const variant_record& each : added.variants) {
    if (bundle.catches || !each.may_decline) continue;
    return "its variant '" + std::string(each.qualified_name) + "' (" +
           place_of(each.source.where) + ") may decline, and " + bundle.id +
           " is compiled without exceptions";
  }
  std::vector<std::span<const variant_record>> groups{bundle.variants};
  for (const extension_record* each : earlier) {
    if (extends(*each, bundle)) groups.push_back(each->variants);
  }
  std::size_t count = added.variants.size();
  for (const auto group : groups) {
    count += group.size();
    for (const variant_record& old : group) {
      for (const variant_record& fresh : added.variants) {
        if (std::string_view(old.qualified_name) != fresh.qualified_name) continue;
        return "its variant '" + std::string(fresh.qualified_name) + "' (" +
               place_of(fresh.source.where) + ") has the name of one that " + bundle.id + " has (" +
               place_of(old.source.where) + ")";
      }
    }
  }
  if (count <= max_variants) return {};
  return bundle.id + (" would have " + digits_of(count)) + " variants, and the limit is " +
         digits_of(max_variants);
}

/// Why `added` cannot be accepted, or empty. Unless `needs_bundle`, its bundle may come later.
std::string fault_of(const extension_record& added, const extension_list& earlier,
                     bool needs_bundle) {
  if (added.abi != abi_version) return version_mismatch(added.abi);
  std::string namesakes;
  bool found = false;
  for (const bundle_state* bundle : loaded_bundles()) {
    const bundle_record& record = *bundle->record;
    if (extends(added, record)) {
      found = true;
      if (std::string why = clash(added, record, earlier); !why.empty()) return why;
    } else if (bundle->name == added.name) {
      namesakes += (namesakes.empty() ? "'" : ", and '") +
                   (record.signature + ("' (" + place_of(record.where))) + ")";
    }
  }
  if (found || (namesakes.empty() && !needs_bundle)) return {};
  return "signature mismatch: it extends " + std::string(added.name) + " as '" + added.signature +
         "' (" + place_of(added.where) + "), and " +
         (namesakes.empty() ? "no bundle of that name is loaded"
                            : "the bundle that is loaded is " + namesakes);
}

void accept(const extension_record& added) {
  known_extensions().push_back(&added);
  for (bundle_state* bundle : loaded_bundles()) {
    if (!extends(added, *bundle->record)) continue;
    bundle->extensions.push_back(&added);
    bundle->plan.reset();
  }
}

/// All or none. Returns why not, or empty.
std::string accept_all(const extension_list& offered, bool needs_bundles) {
  const std::scoped_lock lock(runtime_mutex());
  extension_list earlier = known_extensions();
  for (const extension_record* each : offered) {
    if (std::string fault = fault_of(*each, earlier, needs_bundles); !fault.empty()) return fault;
    earlier.push_back(each);
  }
  for (const extension_record* each : offered) accept(*each);
  invalidate_rankings();
  return {};
}

/// A library that is loaded already runs no initialiser. Is it one whose extensions were accepted?
bool is_known(void* handle) {
  extension_list known;
  {
    const std::scoped_lock lock(runtime_mutex());
    known = known_extensions();
  }
  void* wanted = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&wanted));
  return std::ranges::any_of(known, [&](const extension_record* each) {
    Dl_info unused{};
    void* library = nullptr;
    return dladdr1(each, &unused, &library, RTLD_DL_LINKMAP) != 0 && library == wanted;
  });
}

}  // namespace

void apply_known_extensions(bundle_state& bundle) {
  for (const extension_record* each : known_extensions()) {
    if (!extends(*each, *bundle.record) || std::ranges::count(bundle.extensions, each) != 0)
      continue;
    if (const std::string why = clash(*each, *bundle.record, bundle.extensions); !why.empty()) {
      print_line("ignoring an extension of " + bundle.name + ": " + why);
      continue;
    }
    bundle.extensions.push_back(each);
    bundle.plan.reset();
    invalidate_rankings();
  }
}

bool is_refused_plugin(std::span<bundle_record* const> bundles) {
  if (current_offer == nullptr || bundles.front()->abi == abi_version) return false;
  current_offer->fault = version_mismatch(bundles.front()->abi);
  return true;
}

extension_registration::extension_registration(
    std::span<const extension_record* const> extensions) {
  if (current_offer != nullptr) {
    current_offer->extensions.insert(current_offer->extensions.end(), extensions.begin(),
                                     extensions.end());
    return;
  }
  // It was linked in, so there is no caller to refuse.
  const std::string fault = accept_all({extensions.begin(), extensions.end()}, false);
  fault.empty() ? keep_loaded(extensions.front())
                : print_line("ignoring an extension of " + std::string(extensions.front()->name) +
                             ": " + fault);
}

}  // namespace ec::detail

void ec::load_plugin(std::string_view path) {
  using namespace detail;
  // The loader keeps some libraries whatever it is told, and then would not run them again.
  auto* const refusals = &once([] { return std::map<void*, std::string>(); });
  // A static initialiser has the loader's lock, for which the holder of this one may be waiting.
  std::unique_lock lock(loading, std::try_to_lock);
  if (!lock && !is_called_by_loader()) lock.lock();

  // An absolute path, so that the loader does not go searching for another of the same name.
  std::error_code ignored;
  const std::string file = std::filesystem::absolute(path, ignored);
  const std::string refused = "cannot load the plugin '" + std::string(path) + "': ";
  if (!std::filesystem::is_regular_file(file, ignored))
    throw plugin_error(refused + "there is no such file");
  if (!can_load_libraries())
    throw plugin_error(refused + "this program is static, or was forked in the middle of a dlopen");
  offer offered;
  offer* const outer = std::exchange(current_offer, &offered);
  void* const handle = dlopen(file.c_str(), RTLD_NOW);
  current_offer = outer;
  if (handle == nullptr) throw plugin_error(refused + dlerror());

  std::string fault = offered.fault;
  if (fault.empty() && !offered.extensions.empty()) {
    fault = accept_all(offered.extensions, true);
  } else if (fault.empty() && !is_known(handle)) {
    const std::scoped_lock reading(runtime_mutex());
    fault = refusals->contains(handle)
                ? refusals->at(handle)
                : "it extends no bundle; was it made with `ecbundle generate --extend`, "
                  "and linked with the shared runtime?";
  }
  if (fault.empty()) return;
  dlclose(handle);
  if (void* const kept = dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD)) {
    const std::scoped_lock writing(runtime_mutex());
    (*refusals)[kept] = fault;
  }
  throw plugin_error(refused + fault);
}
