#include <cstring>
#include <ec/detail/mapreduce/stencil_lines.hpp>

namespace ec::detail::mapreduce {
namespace {

using offset = std::ptrdiff_t;

constexpr std::size_t most_radius = 1024;
/// How many cells at a time have their neighbours copied.
constexpr std::size_t longest_copy = 1024;
constexpr std::size_t cache_line = 64;

offset signed_of(std::size_t size) { return static_cast<offset>(size); }

/// The place that stands for one outside, unless the border is a constant.
std::size_t inside(offset at, std::size_t size, border_kind border) {
  const offset count = signed_of(size);
  return static_cast<std::size_t>(border == border_kind::wrap
                                      ? ((at % count) + count) % count
                                      : std::clamp<offset>(at, 0, count - 1));
}

/// Quicker than a call, for what is mostly one number.
void copy_element(std::byte* to, const void* from, std::size_t size) {
  size == 4   ? std::memcpy(to, from, 4)
  : size == 8 ? std::memcpy(to, from, 8)
              : std::memcpy(to, from, size);
}

}  // namespace

void check_radius(std::size_t radius) {
  if (radius > most_radius)
    sizes_differ("a stencil has a radius of {}, and the most is {}", radius, most_radius);
}

void beyond_radius(offset by, std::size_t radius) {
  sizes_differ("a body reaches {} away in a stencil whose radius is {}",
               static_cast<std::size_t>(std::abs(by)), radius);
}

std::vector<std::byte> halo_from(const stencil_shape& shape, std::span<const std::string> parts,
                                 std::size_t own) {
  // All that was sent is one short sequence, with the same neighbours as the whole.
  const std::size_t unit = shape.element_size * (shape.is_grid ? shape.columns : 1);
  std::vector<std::byte> halo(2 * shape.radius * unit);
  std::string all;
  offset first = 0;
  offset end = 0;
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    if (rank == own) first = signed_of(all.size() / unit);
    const bool is_whole = parts[rank].size() < 2 * shape.radius * unit;
    all += parts[rank].substr(0, parts[rank].size() / (is_whole ? 2 : 1));
    if (rank == own) end = signed_of(all.size() / unit);
  }
  for (std::size_t i = 0; i < 2 * shape.radius && !all.empty(); ++i) {
    const offset at = signed_of(i) - signed_of(shape.radius) + (i < shape.radius ? first : end);
    if (shape.border != border_kind::constant || (at >= 0 && at < signed_of(all.size() / unit))) {
      std::memcpy(&halo[i * unit], &all[inside(at, all.size() / unit, shape.border) * unit], unit);
      continue;
    }
    for (std::size_t j = 0; j < unit; j += shape.element_size)
      copy_element(&halo[(i * unit) + j], shape.constant, shape.element_size);
  }
  return halo;
}

stencil_window::stencil_window(const stencil_shape& shape,
                               lib::matrix_view<const std::byte> in_memory, std::size_t result_size,
                               cpu_level uses, std::size_t limit)
    : window(result_size, limit),
      uses_(uses),
      shape_(shape),
      memory_(in_memory),
      result_size_(result_size),
      reach_(shape.is_grid ? shape.radius : 0),
      line_room_((2 * reach_) + 3),
      lines_(&line_room_[1], (2 * reach_) + 1) {
  const bool has_ring = shape.is_grid && memory_.data == nullptr;
  const std::size_t longest =
      has_ring
          ? shape.columns
          : std::min(shape.columns,
                     memory_.data != nullptr ? (4 * shape.radius) + (2 * pack_size) : longest_copy);
  // The first cell of each line is at the start of a cache line.
  pitch_ = (((longest + (2 * shape.radius) + pack_size) * shape.element_size / cache_line) + 2) *
           cache_line;
  copies_.resize((lines_.size() * pitch_) + cache_line);
  if (has_ring) held_rows_.assign(lines_.size(), PTRDIFF_MIN);
}

std::pair<const std::byte*, std::size_t> stencil_window::find_row(offset row) {
  const std::size_t size = shape_.element_size;
  auto own = static_cast<std::size_t>(row);
  if (own >= shape_.rows) {
    if (shape_.halo != nullptr) {
      const std::size_t index = row < 0 ? own + reach_ : own - shape_.rows + reach_;
      return {static_cast<const std::byte*>(shape_.halo) + (index * shape_.columns * size), 0};
    }
    if (shape_.border == border_kind::constant) {
      const auto* value = static_cast<const std::byte*>(shape_.constant);
      while (constant_row_.size() < shape_.columns * size)
        constant_row_.insert(constant_row_.end(), value, value + size);
      return {constant_row_.data(), 0};
    }
    own = inside(row, shape_.rows, shape_.border);
  }
  return {memory_.data != nullptr ? memory_.row(own) : nullptr, own};
}

void stencil_window::copy_line(offset row, offset first, offset end, std::byte* out) {
  const std::size_t size = shape_.element_size;
  const offset columns = signed_of(shape_.columns);
  const auto [line, number] = find_row(row);
  const auto place = [&](offset column) {
    return out + (static_cast<std::size_t>(column - first) * size);
  };
  const auto copy = [&, line = line, start = number * shape_.columns](
                        std::size_t from, std::size_t count, std::byte* to) {
    line != nullptr ? void(std::memcpy(to, line + (from * size), count * size))
                    : read(start + from, start + from + count, to);
  };
  const offset low = std::max<offset>(first, 0);
  const offset high = std::min(end, columns);
  copy(static_cast<std::size_t>(low), static_cast<std::size_t>(high - low), place(low));

  const auto fill_in = [&](offset column) {
    if (shape_.halo != nullptr && !shape_.is_grid) {
      const std::size_t index =
          static_cast<std::size_t>(column < 0 ? column : column - columns) + shape_.radius;
      return copy_element(place(column),
                          static_cast<const std::byte*>(shape_.halo) + (index * size), size);
    }
    if (shape_.border == border_kind::constant)
      return copy_element(place(column), shape_.constant, size);
    const std::size_t from = inside(column, shape_.columns, shape_.border);
    signed_of(from) >= low&& signed_of(from) < high
        ? copy_element(place(column), place(signed_of(from)), size)
        : copy(from, 1, place(column));
  };
  for (offset column = first; column < low; ++column) fill_in(column);
  for (offset column = high; column < end; ++column) fill_in(column);
}

void stencil_window::point_at_copies(std::size_t row, std::size_t first, std::size_t end) {
  const offset radius = signed_of(shape_.radius);
  const std::size_t margin = shape_.radius * shape_.element_size;
  std::byte* line =
      copies_.data() + (-(reinterpret_cast<std::uintptr_t>(copies_.data()) + margin) % cache_line);
  for (std::size_t i = 0; i < lines_.size(); ++i, line += pitch_) {
    copy_line(signed_of(row + i - reach_), signed_of(first) - radius, signed_of(end) + radius,
              line);
    lines_[i] = line + margin;
  }
}

void stencil_window::point_at_ring(std::size_t row, std::size_t first) {
  const offset radius = signed_of(shape_.radius);
  const std::size_t margin = shape_.radius * shape_.element_size;
  std::byte* const ring =
      copies_.data() + (-(reinterpret_cast<std::uintptr_t>(copies_.data()) + margin) % cache_line);
  for (std::size_t i = 0, slot = row % lines_.size(); i < lines_.size();
       ++i, slot = slot + 1 == lines_.size() ? 0 : slot + 1) {
    std::byte* const line = ring + (slot * pitch_);
    const offset wanted = signed_of(row + i - reach_);
    if (std::exchange(held_rows_[slot], wanted) != wanted)
      copy_line(wanted, -radius, signed_of(shape_.columns) + radius, line);
    lines_[i] = line + margin + (first * shape_.element_size);
  }
}

void stencil_window::compute_run(std::size_t count, std::byte* out) {
  if (count >= pack_size || uses_ == cpu_level::plain) return compute(&lines_[reach_], count, out);
  // The copies have room to be read past their ends.
  last_pack_.resize(pack_size * result_size_);
  compute(&lines_[reach_], pack_size, last_pack_.data());
  std::memcpy(out, last_pack_.data(), count * result_size_);
}

void stencil_window::fill_by_copies(std::size_t row, std::size_t first, std::size_t end,
                                    std::byte* out) {
  if (!held_rows_.empty()) return point_at_ring(row, first), compute_run(end - first, out);
  const std::size_t most = memory_.data != nullptr ? end : longest_copy;
  for (std::size_t from = first; from < end; from += most) {
    const std::size_t count = std::min(end - from, most);
    point_at_copies(row, from, from + count);
    compute_run(count, out + ((from - first) * result_size_));
  }
}

void stencil_window::fill_inside(std::size_t begin, std::size_t end, std::byte* out) {
  const std::size_t columns = shape_.columns;
  const std::size_t radius = shape_.radius;
  for (std::size_t row = begin / columns; row * columns < end;) {
    // With no gaps, whole rows are one run. The edges within it come out wrong, and are done again.
    std::size_t after = row + 1;
    if (memory_.stride == memory_.columns && row >= reach_ && row + reach_ < shape_.rows)
      after = std::max(after, std::min(end / columns, shape_.rows - reach_));
    const std::size_t low = std::max(begin, (row * columns) + radius);
    const std::size_t high = std::min(end, (after * columns) - radius);
    const std::size_t column = low - (row * columns);
    if (high >= low + pack_size) {
      for (std::size_t i = 0; i < lines_.size(); ++i)
        lines_[i] = find_row(signed_of(row + i - reach_)).first + (column * shape_.element_size);
      compute(&lines_[reach_], high - low, out + ((low - begin) * result_size_));
    } else if (high > low) {
      fill_by_copies(row, column, column + (high - low), out + ((low - begin) * result_size_));
    }
    row = after;
  }
}

template <std::size_t Size, std::size_t Radius>
void stencil_window::fill_edges(std::size_t begin, std::size_t end, std::byte* out) {
  // With a size that is known, each copy is one move.
  const std::size_t size = Size != 0 ? Size : shape_.element_size;
  const std::size_t result_size = Size != 0 ? Size : result_size_;
  const std::size_t columns = shape_.columns;
  const std::size_t radius = Radius != 0 ? Radius : shape_.radius;
  const std::size_t first_row = begin / columns;
  const std::size_t rows = ((end - 1) / columns) + 1 - first_row;
  // A row of the strip is the left border, both ends of that row, and the right border.
  const std::size_t width = 6 * radius;
  const std::size_t count = std::max((rows * width) - (2 * radius), pack_size);
  const std::size_t given = (((rows + (2 * reach_)) * width) + pack_size) * size;
  const std::size_t results_at = (given + cache_line) / cache_line * cache_line;
  if (strip_.size() < results_at + (count * result_size))
    strip_.resize(results_at + (count * result_size));

  std::byte* to = strip_.data();
  const auto* const constant = static_cast<const std::byte*>(shape_.constant);
  const border_kind border = shape_.border;
  const lib::matrix_view<const std::byte> memory = memory_;
  for (std::size_t row = first_row - reach_, left = rows + (2 * reach_); left != 0;
       --left, ++row, to += width * size) {
    const std::byte* const line =
        row < memory.rows ? memory.row(row) : find_row(signed_of(row)).first;
    const std::byte* const last = line + ((columns - radius) * size);
    for (std::size_t j = 0; j < radius * size; j += size) {
      const auto put = [&](std::size_t part, const std::byte* from) {
        std::memcpy(to + (part * radius * size) + j, from, size);
      };
      put(0, border == border_kind::constant ? constant
             : border == border_kind::wrap   ? last + j
                                             : line);
      put(1, line + j);
      put(2, line + (radius * size) + j);
      put(3, last - (radius * size) + j);
      put(4, last + j);
      put(5, border == border_kind::constant ? constant
             : border == border_kind::wrap   ? line + j
                                             : last + ((radius - 1) * size));
    }
  }
  for (std::size_t i = 0; i < lines_.size(); ++i)
    lines_[i] = strip_.data() + (((i * width) + radius) * size);
  const std::byte* made = strip_.data() + results_at;
  compute(&lines_[reach_], count, strip_.data() + results_at);
  for (std::size_t start = (first_row * columns) - begin, left = rows; left != 0;
       --left, start += columns, made += width * result_size) {
    for (std::size_t j = 0; j < radius; ++j) {
      // Before `begin`, these wrap round.
      if (const std::size_t at = start + j; at < end - begin)
        std::memcpy(out + (at * result_size), made + (j * result_size), result_size);
      if (const std::size_t at = start + columns - radius + j; at < end - begin)
        std::memcpy(out + (at * result_size), made + (((3 * radius) + j) * result_size),
                    result_size);
    }
  }
}

void stencil_window::fill(std::size_t begin, std::size_t end, void* out) {
  const std::size_t columns = shape_.columns;
  const std::size_t radius = shape_.radius;
  const bool is_direct = memory_.data != nullptr && columns >= (4 * radius) + pack_size;
  // So that the edges are still in the cache.
  const std::size_t band = is_direct && shape_.is_grid ? std::max<std::size_t>(32, 4 * radius) : 1;
  for (auto* to = static_cast<std::byte*>(out); begin < end;) {
    const std::size_t row = begin / columns;
    const std::size_t stop = std::min(end, (row + band) * columns);
    if (!is_direct) {
      fill_by_copies(row, begin - (row * columns), stop - (row * columns), to);
    } else if (fill_inside(begin, stop, to); !shape_.is_grid) {
      if (begin < radius) fill_by_copies(0, begin, std::min(stop, radius), to);
      if (const std::size_t first = std::max(begin, columns - radius); first < stop)
        fill_by_copies(0, first, stop, to + ((first - begin) * result_size_));
    } else if (radius != 0) {
      const std::size_t size = shape_.element_size == result_size_ ? result_size_ : 0;
      const auto edges = size == 4   ? (radius == 1 ? &stencil_window::fill_edges<4, 1>
                                                    : &stencil_window::fill_edges<4, 0>)
                         : size == 8 ? (radius == 1 ? &stencil_window::fill_edges<8, 1>
                                                    : &stencil_window::fill_edges<8, 0>)
                                     : &stencil_window::fill_edges<0, 0>;
      (this->*edges)(begin, stop, to);
    }
    to += (stop - begin) * result_size_;
    begin = stop;
  }
}

}  // namespace ec::detail::mapreduce
