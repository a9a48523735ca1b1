#include <cstring>
#include <ec/detail/mapreduce/cells.hpp>

namespace ec::detail::mapreduce {

window::~window() = default;

void window::move_to(std::size_t first) {
  // What it has is kept, since a scan in place could not make that again.
  const std::size_t kept = first >= first_ && first < end_ ? end_ - first : 0;
  std::size_t end = (((first + kept) / scan_block) + 1) * scan_block;
  if (end < first + pack_size) end += scan_block;
  if (end + pack_size > limit_) end = limit_;
  constexpr std::size_t line = 64;
  storage_.resize(((std::min(scan_block, limit_) + (3 * pack_size)) * element_size_) + line);
  std::byte* const room =
      storage_.data() + (-reinterpret_cast<std::uintptr_t>(storage_.data()) % line);
  if (kept != 0)
    std::memmove(room, data_ + ((first - first_) * element_size_), kept * element_size_);
  fill(first + kept, end, room + (kept * element_size_));
  data_ = room;
  first_ = first;
  end_ = end;
}

cells_window::cells_window(lib::matrix_view<const std::byte> matrix, std::size_t element_size,
                           cpu_level /*uses*/, std::size_t limit)
    : window(element_size, limit), matrix_(matrix), size_(element_size) {
  if (matrix.stride == matrix.columns) show(matrix.data);
}

void cells_window::fill(std::size_t begin, std::size_t end, void* out) {
  auto* to = static_cast<std::byte*>(out);
  for (std::size_t at = begin * size_; at < end * size_;) {
    const std::size_t column = at % matrix_.columns;
    const std::size_t run = std::min(matrix_.columns - column, (end * size_) - at);
    std::memmove(to, matrix_.row(at / matrix_.columns) + column, run);
    to += run;
    at += run;
  }
}

}  // namespace ec::detail::mapreduce
