// Runs a case on every variant of a bundle, and shows at the end that each has had one.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <ec/introspect.hpp>
#include <set>
#include <tuple>

#include "tests/support/check.hpp"

namespace test {

/// A variant with a device must run if NEEDS names its kind, OpenBLAS if it is installed, and a
/// generator if EC_SPECIALIZE is set.
inline bool is_expected(const ec::variant& variant) {
  if (std::ranges::count(variant.traits(), "ec::generator") != 0)
    return std::getenv("EC_SPECIALIZE") != nullptr;
  const std::string kind = variant.name().substr(variant.name().find_last_of("_.") + 1);
  if (kind == "everywhere") return false;  // Not every description can be divided.
  if (kind == "gpu") return false;         // An OpenCL device may well be the host.
  if (kind == "openblas") return dlopen("libopenblas.so.0", RTLD_LAZY) != nullptr;
  if (kind != "opencl" && kind != "cuda" && kind != "cublas" && kind != "xrt") return true;
  const char* needed = std::getenv("NEEDS");
  return needed != nullptr && (kind == "cublas" ? "cuda" : kind) == needed;
}

template <class Signature>
class every_variant {
 public:
  explicit every_variant(const ec::bundle<Signature>& tested) : bundle_(tested) {}
  every_variant(const every_variant&) = delete;
  every_variant& operator=(const every_variant&) = delete;

  /// Calls `run(call)` for each variant that would take these arguments. `call` has the bundle's
  /// signature, and runs that variant.
  template <class Run, class... Args>
  void that_takes(const std::tuple<Args...>& args, const Run& run) {
    const auto applicable =
        std::apply([&](auto&... each) { return bundle_.applicable(each...); }, args);
    for (const ec::variant& each : applicable) {
      INFO(each.name());
      if (skipped && each.name().ends_with(skipped)) continue;
      ran_.insert(each.name());
      run([&](auto&&... given) { return bundle_.call(each, given...); });
    }
  }

  /// The variants that no case has reached, although this machine has what they need.
  [[nodiscard]] std::string unreached() const {
    std::string names;
    for (const ec::verdict& said : bundle_.explain_configuration().verdicts) {
      const std::string& name = said.variant.name();
      if (said.outcome > ec::outcome::applicable || ran_.contains(name)) continue;
      if (is_expected(said.variant)) names += name + " ";
    }
    return names;
  }

  /// How the names of variants that are to be left out end.
  const char* skipped = nullptr;

 private:
  const ec::bundle<Signature>& bundle_;
  std::set<std::string> ran_;
};

}  // namespace test
