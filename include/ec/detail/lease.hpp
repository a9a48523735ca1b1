// What a running variant holds. Each thread has a stack of frames, through which a nested call
// finds the resources of its callers.
#pragma once

#include <array>
#include <cstddef>
#include <ec/detail/counter.hpp>
#include <span>
#include <string>
#include <utility>

namespace ec::detail {

struct core_set;    // resources/cores/core_set.hpp
struct device_use;  // resources/devices/state.hpp

struct frame {
  frame* parent = nullptr;
  /// Shares of counted resources and devices.
  std::span<share> shares;
  /// The cores that nested calls choose from. Null defers to the parent.
  core_set* cores = nullptr;
  /// The devices leased by this frame itself, as a list.
  device_use* devices = nullptr;
  /// A limit: what is not among `shares` is out of reach.
  bool closed = false;
  /// One part of a parallel region of its parent.
  bool is_part = false;
  /// It is a `task_frame`.
  bool is_task = false;
};

// Initial-exec makes this one load even in a shared library, at a cost of 8 bytes of static TLS.
EC_API extern __thread frame* current_frame __attribute__((tls_model("initial-exec")));

/// Makes a frame the calling thread's current one for a scope.
class frame_guard : immovable {
 public:
  explicit frame_guard(frame& entered) : previous_(current_frame) { current_frame = &entered; }
  ~frame_guard() { current_frame = previous_; }

 private:
  frame* previous_;
};

/// The most resource clauses that one variant can have.
inline constexpr std::size_t max_needs = 8;

/// Something leased that takes more than a share to give back.
struct holding {
  void (*release)(holding&) noexcept = nullptr;
  holding* next = nullptr;
};

/// The resources with which a plan expects a variant to be fast, within what its clauses allow.
struct lease_bounds {
  std::size_t min_cores = 0;
  std::size_t max_cores = all;
  /// Such as "cuda:1", and what that was when it was measured. Empty for any.
  std::string device{};
  std::string model{};

  friend bool operator==(const lease_bounds&, const lease_bounds&) = default;
};

/// Why a variant is being judged, for a need that time would meet, as compiling meets a
/// generator's.
enum class urgency : std::uint8_t {
  question,
  /// A call, which can go on to another variant.
  call,
  /// The need is to be met now.
  demand,
};

/// The frame of one attempt to run a variant. Needs add to it; it gives everything back when it
/// ends, which is what makes acquisition all or none.
class lease : public frame, immovable {
 public:
  // share_storage_ stays uninitialised: this is on the path of every call that leases.
  lease() : frame{.parent = current_frame, .shares = {}} { current_frame = this; }
  ~lease() {
    release();
    current_frame = parent;
  }

  /// Takes `amount` of `source` from the enclosing frames, or else from the process.
  bool take(resource_counter& source, std::size_t amount) {
    if (parent != nullptr || !source.take_first(amount)) [[unlikely]]
      return take_shared(source, amount);
    add(source, nullptr, amount, true);
    return true;
  }

  /// Undoes the last successful `take`.
  void put_back_last() {
    shares.back().release();
    shares = shares.first(shares.size() - 1);
  }

  void hold(holding& extra) {
    extra.next = holdings_;
    holdings_ = &extra;
  }

  /// Leaves the lease empty, and ready for another attempt.
  void release() noexcept {
    if (holdings_ != nullptr) [[unlikely]]
      release_holdings();
    for (const share& part : std::exchange(shares, {})) part.release();
  }

  /// Records why a need cannot be met, if anyone is asking. `reason()` makes the text.
  template <class Reason>
  bool refuse(const Reason& reason) {
    if (why != nullptr) *why = reason();
    return false;
  }

  /// Finds the nearest share of `source` at or above `from`, or leaves `found` alone if there is
  /// none. False if a limit puts `source` out of reach.
  static bool find_share(frame& from, const resource_counter& source, share*& found);

  std::string* why = nullptr;
  const lease_bounds* bounds = nullptr;
  /// If set, needs are only described to it.
  need_listing* listing = nullptr;
  /// It may end on another thread, so it pins no thread, and makes no device current.
  bool is_reservation = false;
  /// It only finds out what it could have. It has a parent, so `take` need not test this.
  bool is_dry = false;
  /// Set by the runtime, and meaningful only in its hands.
  urgency asked = urgency::question;

 private:
  void add(resource_counter& source, share* enclosing, std::size_t amount, bool is_first) {
    const std::size_t count = shares.size();
    share_storage_[count] = {&source, enclosing, amount, all, 0, is_first};
    shares = {share_storage_.data(), count + 1};
  }

  bool pretend_to_take(resource_counter& source, share* enclosing, std::size_t amount);
  EC_API bool take_shared(resource_counter& source, std::size_t amount);
  EC_API void release_holdings() noexcept;

  holding* holdings_ = nullptr;
  std::array<share, max_needs> share_storage_;
};

}  // namespace ec::detail
