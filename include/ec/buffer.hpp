// An array that knows where its data is valid, so that it moves only when and where it must.
// See docs/data-movement.md.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ec/detail/buffer_range.hpp>
#include <initializer_list>
#include <new>
#include <span>
#include <stdexcept>
#include <type_traits>

namespace ec {

/// Copies between the host and any device, since the process began. Subtract two readings.
struct transfer_count {
  std::uint64_t uploads = 0;
  std::uint64_t downloads = 0;
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;

  friend bool operator==(const transfer_count&, const transfer_count&) = default;
  friend transfer_count operator-(const transfer_count& a, const transfer_count& b) {
    return {a.uploads - b.uploads, a.downloads - b.downloads, a.bytes_uploaded - b.bytes_uploaded,
            a.bytes_downloaded - b.bytes_downloaded};
  }
};

EC_API transfer_count transfers();

/// A part of a buffer, which it does not own: to a buffer what a span is to a vector.
///
/// These functions first wait for the tasks that have been submitted on that data. A span that they
/// return is right until the data is next used on a device; ask again after that. `read` and
/// `write` throw `ec::data_lost` if the only copy is on a failed device, and
/// `ec::dependency_failed` if the task that was to write it has failed.
template <class T>
class buffer_view {
 public:
  using value_type = std::remove_const_t<T>;

  explicit buffer_view(const detail::buffer_range& range) : range_(range) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  buffer_view(const buffer_view<Mutable>& other) : range_(other.buffer_range()) {}

  [[nodiscard]] std::size_t size() const { return range_.bytes / sizeof(T); }
  [[nodiscard]] std::size_t size_bytes() const { return range_.bytes; }
  [[nodiscard]] bool empty() const { return range_.bytes == 0; }

  [[nodiscard]] buffer_view slice(std::size_t first, std::size_t count) const {
    if (first > size() || count > size() - first) {
      throw std::out_of_range("ec::buffer: the slice goes past the end");
    }
    return buffer_view({range_.state, range_.offset + (first * sizeof(T)), count * sizeof(T)});
  }

  /// Downloads what the host lacks.
  [[nodiscard]] std::span<const T> read() const { return on_host(detail::access::in); }

  /// The same, and forgets the devices' copies.
  [[nodiscard]] std::span<T> write() const
    requires(!std::is_const_v<T>)
  {
    return on_host(detail::access::inout);
  }

  /// For replacing every element: downloads nothing.
  [[nodiscard]] std::span<T> overwrite() const
    requires(!std::is_const_v<T>)
  {
    return on_host(detail::access::out);
  }

  [[nodiscard]] const detail::buffer_range& buffer_range() const { return range_; }

 private:
  [[nodiscard]] std::span<T> on_host(detail::access use) const {
    return {static_cast<T*>(detail::host_memory(range_, use)), size()};
  }

  detail::buffer_range range_;
};

/// Owns the data, and can be moved but not copied. Several threads may read one at a time, on the
/// host or on devices, or write to slices that do not overlap.
template <class T>
class buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T> &&
                    alignof(T) <= detail::buffer_alignment,
                "a buffer's elements are copied as bytes");

 public:
  using value_type = T;

  buffer() = default;
  /// All bytes zero.
  explicit buffer(std::size_t size) : state_(detail::make_buffer(size, sizeof(T))), size_(size) {}
  explicit buffer(std::span<const T> values) : buffer(values.size()) {
    std::ranges::copy(values, overwrite().begin());
  }
  buffer(std::initializer_list<T> values) : buffer(std::span(values.begin(), values.size())) {}
  buffer(buffer&& other) noexcept { *this = std::move(other); }
  buffer& operator=(buffer&& other) noexcept {
    const std::size_t size = other.size_;
    other.size_ = 0;
    state_ = std::move(other.state_);
    size_ = state_ != nullptr ? size : 0;
    return *this;
  }
  ~buffer() = default;

  /// Wraps a block that the caller owns on `owner`, whose contents are the data. What is written
  /// elsewhere goes back to it on `flush`, or when the buffer is destroyed.
  static buffer adopt(device& owner, void* block, std::size_t size) {
    buffer adopted(size);
    detail::adopt_block(*adopted.state_, owner, block);
    return adopted;
  }

  /// Brings an adopted block up to date. It throws if that fails, where the destructor must abort.
  void flush() const {
    if (state_ != nullptr) detail::flush_adopted(*state_);
  }

  [[nodiscard]] buffer_view<T> view() { return buffer_view<T>(buffer_range()); }
  [[nodiscard]] buffer_view<const T> view() const { return buffer_view<const T>(buffer_range()); }
  operator buffer_view<T>() { return view(); }
  operator buffer_view<const T>() const { return view(); }

  // As for buffer_view.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] auto slice(std::size_t first, std::size_t count) {
    return view().slice(first, count);
  }
  [[nodiscard]] auto slice(std::size_t first, std::size_t count) const {
    return view().slice(first, count);
  }
  [[nodiscard]] std::span<const T> read() const { return view().read(); }
  [[nodiscard]] std::span<T> write() { return view().write(); }
  [[nodiscard]] std::span<T> overwrite() { return view().overwrite(); }

  [[nodiscard]] detail::buffer_range buffer_range() const {
    return {state_.get(), 0, size_bytes()};
  }

 private:
  std::shared_ptr<detail::buffer_state> state_;
  std::size_t size_ = 0;
};

}  // namespace ec
