// A scan or a stencil is no function of one position, so on the CPU it is a producer: it makes its
// elements a block at a time, into a window that stays in the cache. Each chunk opens windows of
// its own, and the stages after them read those as they would a span.
#pragma once

#include <ec/detail/mapreduce/host.hpp>
#include <memory>

namespace ec::detail::mapreduce {

class EC_API window : immovable {
 public:
  virtual ~window();

  /// Writes the elements from `begin` to `end`. That is cheapest where the last call ended.
  virtual void fill(std::size_t begin, std::size_t end, void* out) = 0;

  /// Where so many elements are, from `first` on.
  template <class T>
  const T* at(std::size_t first, std::size_t count) {
    if (first < first_ || first + count > end_) [[unlikely]]
      move_to(first);
    return reinterpret_cast<const T*>(data_) + (first - first_);
  }

 protected:
  /// It makes nothing from `limit` on.
  window(std::size_t element_size, std::size_t limit)
      : element_size_(element_size), limit_(limit) {}

  /// For elements that are all in memory already.
  void show(const void* all) { data_ = static_cast<const std::byte*>(all), end_ = limit_; }

 private:
  void move_to(std::size_t first);

  std::size_t first_ = 0;
  std::size_t end_ = 0;
  const std::byte* data_ = nullptr;
  std::size_t element_size_;
  std::size_t limit_;
  std::vector<std::byte> storage_;
};

/// Owns the windows of one chunk.
struct window_list {
  cpu_level uses;
  /// The end of what will be read.
  std::size_t limit;
  std::vector<std::unique_ptr<window>> all{};

  template <class Window, class... Arguments>
  Window& add(const Arguments&... arguments) {
    auto made = std::make_unique<Window>(arguments..., uses, limit);
    return static_cast<Window&>(*all.emplace_back(std::move(made)));
  }
};

template <class T>
struct window_view : source<window_view<T>> {
  window* of;
  std::size_t count;

  [[nodiscard]] std::size_t size() const { return count; }

  template <number Position>
  auto at(const Position& position) const {
    return load(std::span(of->at<T>(static_cast<std::size_t>(position), 1), 1), Position{0});
  }

  template <class Domain>
  auto at(const stretch<Domain>& position) const {
    return load(std::span(of->at<T>(position.first, pack_size), pack_size),
                stretch<Domain>{0, nullptr});
  }
};

/// A value as it is kept in memory.
template <class Value>
auto in_memory(const Value& value) {
  return map_leaves([]<class Leaf>(const Leaf&) { return plain_t<Leaf>{}; }, value);
}

template <class Value>
using stored = decltype(in_memory(std::declval<const Value&>()));

/// Puts one element, or a whole pack of them, at `out`.
template <class Domain, class Value, class T>
void put_all(const Value& value, T* out) {
  if constexpr (!is_pack_domain<Domain>) {
    assign(*out, value);
  } else if constexpr (number<T> && !std::same_as<T, bool>) {
    Domain::store(to<T, Domain>(value).held, out);
  } else {
    survivors(stretch<Domain>{0, nullptr}, std::true_type{})
        .each([&](std::size_t lane, std::size_t, const auto& own) { assign(out[lane], own); },
              value);
  }
}

/// Writes some elements of a sequence that has been opened, and has no filter, to `out`.
template <class T, class Opened>
void write_out(const Opened& from, cpu_level uses, std::size_t begin, std::size_t end, T* out) {
  if constexpr (std::same_as<Opened, window_view<T>>) {
    from.of->fill(begin, end, out);
  } else if constexpr (std::same_as<Opened, elements<T>>) {
    std::copy(from.values.data() + begin, from.values.data() + end, out);
  } else {
    host::enter(end - begin < pack_size ? cpu_level::plain : uses, [&]<class Domain>(Domain) {
      walk<Domain>(
          from, begin, end,
          [first = begin, to = out](const auto& at, const auto& value, const auto& /*kept*/) {
            put_all<Domain>(value, to + (first_of(at) - first));
          });
    });
  }
}

/// Gets the scans among `from` ready. With `any_order`, they may then be read from any position.
template <class Sequence>
void prepare(const Sequence& from, const host& where, bool any_order, bool is_deterministic) {
  for_producers(from, [&](const auto& each) { each.prepare(where, any_order, is_deterministic); });
}

template <class Description>
void prepare(const Description& whole, const host& where, std::size_t chunks) {
  prepare(whole.elements, where, chunks > 1, whole.is_deterministic);
}

/// Calls `loop(domain, elements, chunk, begin, end)` for each chunk, compiled for the target.
template <class Description, class Loop>
void run_chunks(const Description& whole, const host& where, std::size_t count, const Loop& loop) {
  const auto run = [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    const auto through = [&](const auto& from) {
      host::enter(where.uses, [&](auto domain) { loop(domain, from, chunk, begin, end); });
    };
    if constexpr (decltype(whole.elements)::has_windows) {
      window_list windows{where.uses, end};
      through(whole.elements.opened(windows));
    } else {
      through(whole.elements);
    }
  };
  where.each_chunk(division::of(whole), count, run);
}

}  // namespace ec::detail::mapreduce
