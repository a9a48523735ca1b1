// What a variant has leased, and the ways to run on it. See docs/resources.md.
#pragma once

#include <cstddef>
#include <ec/bundle.hpp>
#include <ec/detail/function_ref.hpp>
#include <ec/team.hpp>
#include <initializer_list>
#include <span>
#include <type_traits>

namespace ec {
namespace detail {
struct frame;
}

class device;         // <ec/device.hpp>
class cuda_device;    // <ec/cuda.hpp>
class opencl_device;  // <ec/opencl.hpp>
class xrt_device;     // <ec/xrt.hpp>

/// Each way of running returns when all of its work has ended. If bodies throw, the first
/// exception reaches the caller. A bundle called from a body chooses among that body's cores.
class context {
 public:
  /// The calling thread alone: lets a test call a threaded variant directly.
  context() = default;
  explicit context(detail::frame& held) : frame_(&held) {}
  context(const context&) = delete;
  context& operator=(const context&) = delete;

  /// How many cores are leased, the caller's included. One if there is no cores clause.
  [[nodiscard]] EC_API std::size_t cores() const;

  /// The operating system's number for core `index` of `cores()`, or -1 if none is leased.
  [[nodiscard]] EC_API int core_id(std::size_t index) const;

  /// The device that a clause has leased; `index` tells several of one kind apart, in the order of
  /// their clauses. Throws `std::logic_error` if there is no such clause.
  [[nodiscard]] EC_API cuda_device& cuda(std::size_t index = 0) const;
  [[nodiscard]] EC_API opencl_device& opencl(std::size_t index = 0) const;
  [[nodiscard]] EC_API xrt_device& xrt(std::size_t index = 0) const;

  /// The same for any kind. `Device` is the class that the kind makes.
  template <class Device = ec::device>
  [[nodiscard]] Device& device(std::string_view kind, std::size_t index = 0) const {
    return static_cast<Device&>(leased(kind, index));
  }

  /// Calls `body(begin, end)` on disjoint ranges that cover [0, n), concurrently. After a body
  /// throws, ranges that have not started are skipped.
  template <class Body>
  void parallel_for(std::size_t n, Body&& body) {
    run_ranges(n, [&](std::size_t begin, std::size_t end) { body(begin, end); });
  }

  /// Divides the cores evenly into `parts`, and calls `body(part, its_context)` for each,
  /// concurrently. With more parts than cores, each core runs several in turn.
  template <class Body>
  void split(std::size_t parts, Body&& body) {
    run_parts(parts, nullptr, [&](std::size_t part, context& ctx) { body(part, ctx); });
  }

  /// The same, with cores in proportion to `weights`. Each part gets at least one.
  template <class Body>
  void split_weighted(std::span<const double> weights, Body&& body) {
    run_parts(weights.size(), weights.data(),
              [&](std::size_t part, context& ctx) { body(part, ctx); });
  }

  template <class Body>
  void split_weighted(std::initializer_list<double> weights, Body&& body) {
    split_weighted(std::span(weights.begin(), weights.size()), body);
  }

  /// A part for each body. A body takes its part's `ec::context&`, or nothing.
  template <class... Bodies>
    requires(sizeof...(Bodies) > 1 &&
             ((std::is_invocable_v<Bodies&> || std::is_invocable_v<Bodies&, context&>) && ...))
  void split(Bodies&&... bodies) {
    run_parts(sizeof...(Bodies), nullptr, [&](std::size_t part, context& ctx) {
      std::size_t index = 0;
      ((index++ == part ? call(bodies, ctx) : void()), ...);
    });
  }

  /// Calls `body(ec::team&)` once on each core, all at the same time.
  template <class Body>
  void run_on_all(Body&& body) {
    run_team([&](team& member) { body(member); });
  }

 private:
  template <class Body>
  static void call(Body& body, context& ctx) {
    if constexpr (std::is_invocable_v<Body&, context&>) {
      body(ctx);
    } else {
      body();
    }
  }

  [[nodiscard]] EC_API ec::device& leased(std::string_view kind, std::size_t index) const;
  EC_API void run_ranges(std::size_t n, detail::function_ref<void(std::size_t, std::size_t)> body);
  EC_API void run_parts(std::size_t parts, const double* weights,
                        detail::function_ref<void(std::size_t, context&)> body);
  EC_API void run_team(detail::function_ref<void(team&)> body);

  detail::frame* frame_ = nullptr;
};

}  // namespace ec
