// What lets `call`, `select` and a strategy settle a call without the runtime's walk.
#pragma once

#include <ec/detail/records.hpp>

namespace ec::detail {

class ranking;
struct variant_state;

struct shortcut {
  std::string_view name;
  const variant_state* state;
  const variant_record* record;
  /// Its input clauses, and then a null. If it is not open, one that fails.
  const clause_test* inputs;
  /// It needs no lease, and cannot decline.
  bool is_direct;

  [[nodiscard]] bool admits(arguments args) const {
    for (const clause_test* test = inputs; *test != nullptr; ++test) {
      if (!(*test)(args, nullptr)) return false;
    }
    return true;
  }
};

/// Each question gives a direct variant that admits the arguments, or null to leave the call to the
/// runtime.
struct shortcuts {
  /// In the usual order.
  std::span<const shortcut> all;
  /// Null if there is no plan, and it does not learn.
  const ranking* planned;
  bool has_preferred;
  std::size_t strategies;

  [[nodiscard]] const shortcut* only(const variant_state& wanted, arguments args) const {
    for (const shortcut& each : all) {
      if (each.state == &wanted) return each.is_direct && each.admits(args) ? &each : nullptr;
    }
    return nullptr;
  }

  /// With no regard to strategies.
  [[nodiscard]] const shortcut* first(arguments args) const {
    if (planned != nullptr) [[unlikely]]
      return first_planned(args);
    for (const shortcut& each : all) {
      if (each.admits(args)) return each.is_direct ? &each : nullptr;
    }
    return nullptr;
  }

  /// When a strategy has given this name, which may be empty.
  [[nodiscard]] const shortcut* steered_to(std::string_view name, arguments args) const {
    if (name.empty()) return first(args);
    const shortcut* named = has_preferred ? nullptr : find(name);
    if (named == nullptr) return nullptr;
    return !named->admits(args) ? first(args) : named->is_direct ? named : nullptr;
  }

 private:
  [[nodiscard]] const shortcut* find(std::string_view name) const {
    // The linker has usually made one literal of the two.
    for (const shortcut& each : all) {
      if (each.name.data() == name.data() && each.name.size() == name.size()) return &each;
    }
    return find_by_text(name);
  }

  [[nodiscard]] EC_API const shortcut* find_by_text(std::string_view name) const;
  [[nodiscard]] EC_API const shortcut* first_planned(arguments args) const;
};

/// Lives while a strategy is being asked. That may ask about its own bundle, or call it, and then
/// gets the usual order.
class consultation : immovable {
 public:
  explicit consultation(const bundle_record& about) : bundle_(about), outer_(current) {
    current = this;
  }
  ~consultation() { current = outer_; }

  [[nodiscard]] bool is_nested() const {
    const consultation* at = outer_;
    while (at != nullptr && &at->bundle_ != &bundle_) at = at->outer_;
    return at != nullptr;
  }

 private:
  EC_API static __thread const consultation* current __attribute__((tls_model("initial-exec")));
  const bundle_record& bundle_;
  const consultation* outer_;
};

}  // namespace ec::detail
