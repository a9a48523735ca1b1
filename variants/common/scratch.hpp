#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace ec::lib::detail {

/// Uninitialised elements that start on a cache line. Throws `std::bad_alloc`.
template <class T>
class scratch {
 public:
  scratch() = default;

  // Aligned by hand, since glibc's memalign has no fast path for small blocks.
  explicit scratch(std::size_t size) : size_(size) {
    constexpr std::size_t line = 64;
    if (size > (std::size_t{1} << 62) / sizeof(T)) throw std::bad_alloc();
    std::size_t room = (size * sizeof(T)) + line;
    block_ = std::make_unique_for_overwrite<std::byte[]>(room);
    void* start = block_.get();
    data_ = static_cast<T*>(std::align(line, size * sizeof(T), start, room));
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::span<T> span() const { return {data_, size_}; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  std::unique_ptr<std::byte[]> block_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

constexpr std::size_t round_up(std::size_t n, std::size_t unit) {
  return (n + unit - 1) / unit * unit;
}

}  // namespace ec::lib::detail
