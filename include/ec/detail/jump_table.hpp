// The wrapper's fast form: for each outcome of a bundle's input clauses, where the call goes.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ec::detail {

/// `weight` if all the clauses hold, else zero, with no branch.
template <class... Clauses>
constexpr unsigned if_all(unsigned weight, Clauses... hold) {
  return (1U & ... & unsigned{hold}) * weight;
}

/// `WithInputs` has a bit for each variant that has input clauses. Bit k of an index says whether
/// those of the k-th such variant hold.
template <class Signature, std::uint64_t WithInputs>
class jump_table {
 public:
  constexpr explicit jump_table(Signature* everywhere) { slots_.fill(everywhere); }

  Signature* operator[](unsigned index) const {
    return __atomic_load_n(&slots_[index], __ATOMIC_RELAXED);
  }

  /// `targets` has a function for each variant, and then one for when none applies. A call that
  /// races with this reads one slot, so it sees the old state or the new.
  void fill(std::uint64_t open, std::span<Signature* const> targets) {
    const std::uint64_t last_resort = std::uint64_t{1} << (targets.size() - 1);
    std::uint64_t holding = 0;
    for (Signature*& slot : slots_) {
      const std::uint64_t applicable = (open & (holding | ~WithInputs)) | last_resort;
      __atomic_store_n(&slot, targets[static_cast<std::size_t>(std::countr_zero(applicable))],
                       __ATOMIC_RELAXED);
      holding = (holding - WithInputs) & WithInputs;  // The next subset, in order.
    }
  }

 private:
  std::array<Signature*, std::size_t{1} << std::popcount(WithInputs)> slots_{};
};

}  // namespace ec::detail
