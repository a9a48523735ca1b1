// The wrapper's fast form: for each outcome of a bundle's input clauses, where the call goes.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <ec/detail/routes.hpp>

namespace ec::detail {

/// Appends a bit to `index`: whether all the clauses hold. There is no branch.
template <class... Clauses>
constexpr std::size_t push_all(std::size_t index, Clauses... hold) {
  return (2 * index) + (1U & ... & unsigned{hold});
}

/// The same for the commonest clause, `value < bound`, in two instructions where g++ takes four. In
/// a wrapper of a dozen, that is a tenth of the call.
inline std::size_t push_below(std::size_t index, std::uint64_t value, std::uint64_t bound) {
#if defined(__x86_64__)
  asm("{cmpq %2, %1|cmp %1, %2}\n\tadc %0, %0" : "+r"(index) : "r"(value), "er"(bound) : "cc");
  return index;
#else
  return push_all(index, value < bound);
#endif
}

/// All zero.
EC_API extern std::uint8_t only_first_row[bucket_count];
EC_API extern std::uint32_t no_key_offsets[small_keys + 1];

/// The part of a table that the runtime sees, whatever its signature.
///
/// Bit k of an index says whether the input clauses of the k-th variant that has any hold; or fail,
/// if that variant is also in `inverted`. To follow a plan there is a row of such slots for each
/// route, and the metric gives the top bits of an index. Those rows are the runtime's, so a bundle
/// with no plan has only its own.
///
/// A call that races with `fill` reads one slot. In any row, old or new, that holds a variant whose
/// input clauses are true.
class any_jump_table {
 public:
  EC_API void fill(std::uint64_t open, const route_set* planned);

 protected:
  /// The masks have a bit for each variant, and `targets` a pointer to a function. `slots` has one
  /// more after its row, for when no variant applies.
  constexpr any_jump_table(std::uint64_t with_inputs, std::uint64_t inverted, const void* targets,
                           void* slots)
      : own_{only_first_row, slots, no_key_offsets},
        with_inputs_(with_inputs),
        inverted_(inverted),
        targets_(targets) {}

  table_rows own_;
  const table_rows* current_ = &own_;

 private:
  void fill_row(void* row, route order) const;

  std::uint64_t with_inputs_;
  std::uint64_t inverted_;
  const void* targets_;
};

template <class Signature, std::size_t Width>
class jump_table : public any_jump_table {
 public:
  constexpr jump_table(std::uint64_t with_inputs, std::uint64_t inverted, Signature* const* targets,
                       Signature* otherwise)
      : any_jump_table(with_inputs, inverted, targets, slots_) {
    for (Signature*& slot : slots_) slot = otherwise;
  }

  /// For a wrapper that follows no plan by its table.
  Signature* operator[](std::size_t index) const {
    return __atomic_load_n(&slots_[index], __ATOMIC_RELAXED);
  }

  struct view {
    const table_rows& rows;

    template <class Number>
    [[nodiscard]] std::size_t row_of(Number metric) const {
      return __atomic_load_n(rows.row_of + metric_bucket(metric), __ATOMIC_RELAXED);
    }
    /// A key that is not small gets the first row, which is empty under a plan.
    template <class Number>
    [[nodiscard]] std::size_t row_of(std::uint64_t key, Number metric) const {
      const std::size_t offset = __atomic_load_n(
          rows.key_offsets + (key < small_keys ? key : small_keys), __ATOMIC_RELAXED);
      return __atomic_load_n(rows.row_of + offset + metric_bucket(metric), __ATOMIC_RELAXED);
    }
    Signature* operator[](std::size_t index) const {
      return __atomic_load_n(static_cast<Signature**>(rows.slots) + index, __ATOMIC_RELAXED);
    }
  };

  [[nodiscard]] view now() const { return {*__atomic_load_n(&current_, __ATOMIC_ACQUIRE)}; }

 private:
  Signature* slots_[Width + 1]{};
};

}  // namespace ec::detail
