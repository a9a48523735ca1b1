// A stage that gives each element the reduction of those up to it.
//
// On one thread it just goes on from block to block. To be read in any order it first finds the
// total of each block, in parallel, and so what comes before each. A floating-point sum starts from
// zero in each block, and what comes before is kept in doubles.
#pragma once

#include <ec/detail/mapreduce/device_run.hpp>
#include <ec/detail/mapreduce/window.hpp>
#include <ec/detail/mapreduce/work_items.hpp>

namespace ec::detail::mapreduce {

/// The elements of `Values`, at the positions that the filters of `Filtered` keep.
template <class Values, class Filtered>
struct kept_as : source<kept_as<Values, Filtered>> {
  static constexpr bool is_filtered = true;

  Values values;
  Filtered filtered;

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] std::size_t room() const { return filtered.room(); }

  template <class Position>
  auto pull(const Position& at) const {
    return std::pair(values.at(at), filtered.pull(at).second);
  }

  template <class Position, class Take>
  auto push(const Position& at, const Take& take) const {
    const auto [value, kept] = pull(at);
    if constexpr (in_lanes<std::remove_const_t<decltype(kept)>>) {
      take(value, kept);
    } else if (kept) {
      take(value, std::true_type{});
    }
  }
};

/// Its results are `State`s, which may be narrower than the scan's own.
template <class Scan, class State>
class window_of_scan final : public window {
  using reducer = decltype(Scan::reducer);
  using from_type = decltype(Scan::from);
  static constexpr bool in_parts = rounds<reducer, State>;

 public:
  window_of_scan(const Scan* of, cpu_level uses, std::size_t limit)
      : window(sizeof(State), limit),
        of_(*of),
        uses_(uses),
        upstream_{uses, limit},
        from_(open(of->from, upstream_)) {}

  void fill(std::size_t begin, std::size_t end, void* out) override {
    if (begin != next_) {
      next_ = begin / scan_block * scan_block;
      advance(begin, nullptr);
    }
    advance(end, static_cast<State*>(out));
  }

  /// Of the elements of one block alone.
  State total(std::size_t begin, std::size_t end) {
    assign(so_far_, of_.identity());
    run(begin, end, nullptr);
    return so_far_;
  }

  /// Of all that it has gone through, and what came before.
  [[nodiscard]] typename Scan::carry reached() const {
    typename Scan::carry all = before_;
    in_parts ? accumulate(of_.reducer, all, so_far_) : assign(all, so_far_);
    return all;
  }

 private:
  void advance(std::size_t end, State* out) {
    while (next_ < end) {
      if (next_ % scan_block == 0) {
        before_ = !of_.carries.empty() ? of_.carries[next_ / scan_block].value
                  : next_ == 0         ? of_.start
                                       : reached();
        in_parts ? assign(so_far_, of_.identity()) : assign(so_far_, before_);
      }
      const std::size_t stop = std::min(end, ((next_ / scan_block) + 1) * scan_block);
      run(next_, stop, out);
      if (out != nullptr) out += stop - next_;
      next_ = stop;
    }
  }

  void run(std::size_t begin, std::size_t end, State* out) {
    State base = so_far_;
    assign(base, before_);
    if constexpr (Scan::has_kernel && number<State> && sizeof(State) >= 4) {
      const State* given = out;
      if constexpr (std::same_as<from_type, elements<State>>) {
        given = from_.values.data() + begin;
      } else {
        if (out == nullptr) spare_.resize(scan_block), given = spare_.data();
        write_out(from_, uses_, begin, end, const_cast<State*>(given));
      }
      scan_numbers(of_.is_deterministic ? cpu_level::plain : uses_,
                   {Scan::what(), graph::kind_of<State>, Scan::is_exclusive, given, out,
                    end - begin, &so_far_, &base});
    } else {
      host::enter(end - begin < pack_size ? cpu_level::plain : uses_, [&]<class Domain>(Domain) {
        State so_far = so_far_;
        const reducer own = of_.reducer;
        const auto add = [&](std::size_t index, std::size_t, const auto& made) {
          const State earlier = so_far;
          accumulate(own, so_far, made);
          if (out == nullptr) return;
          out[index - begin] = Scan::is_exclusive ? earlier : so_far;
          if constexpr (in_parts) accumulate(own, out[index - begin], base);
        };
        walk<Domain>(from_, begin, end, [&](const auto& at, const auto& value, const auto& kept) {
          survivors(at, kept).each(add, own.operand(value, at, std::size_t{}));
        });
        so_far_ = so_far;
      });
    }
  }

  const Scan& of_;
  cpu_level uses_;
  window_list upstream_;
  decltype(open(std::declval<const from_type&>(), upstream_)) from_;
  std::size_t next_ = 0;
  /// What came before this block; and the result up to `next_`, which for a sum that rounds is that
  /// of this block alone.
  typename Scan::carry before_ = of_.start;
  State so_far_{};
  std::vector<State> spare_;
};

template <class From, class Reducer, bool IsExclusive>
struct scanned : source<scanned<From, Reducer, IsExclusive>> {
  static_assert(!sequence<element_of<From>>,
                "a scan takes numbers; for a matrix, use ec::mr::cells");

  static constexpr bool has_captures = From::has_captures || Reducer::has_captures;
  static constexpr bool is_filtered = From::is_filtered;
  static constexpr bool is_grid = From::is_grid;
  static constexpr bool has_windows = true;
  static constexpr bool has_scan = true;
  static constexpr bool is_serial = From::is_serial || Reducer::order == freedom::none;
  static constexpr bool is_exclusive = IsExclusive;
  static constexpr bool adds = std::is_base_of_v<summing, Reducer>;
  static constexpr bool has_kernel =
      !is_filtered && (adds || std::is_base_of_v<extreme<true>, Reducer> ||
                       std::is_base_of_v<extreme<false>, Reducer>);

  static constexpr running what() {
    return adds                                        ? running::sum
           : std::is_base_of_v<extreme<true>, Reducer> ? running::least
                                                       : running::greatest;
  }

  static auto identity_of(const Reducer& by) {
    const auto own = by.template identity<stored<element_of<From>>, std::size_t>();
    if constexpr (adds) {
      // A long sum of integers soon outgrows them.
      return map_leaves(
          []<class Leaf>(Leaf x) {
            return std::conditional_t<std::integral<Leaf>, integer_of<8, std::is_signed_v<Leaf>>,
                                      Leaf>{x};
          },
          own);
    } else {
      return own;
    }
  }

  using result = decltype(identity_of(std::declval<const Reducer&>()));
  using carry = decltype(cell_for<Reducer>(std::declval<const result&>()));

  From from;
  Reducer reducer;
  // The rest is of one call.
  /// What comes before the first element, which another rank may have.
  mutable carry start = cell_for<Reducer>(identity_of(reducer));
  /// And before each block, if it has been prepared for any order.
  mutable std::vector<boxed<carry>> carries{};
  mutable bool is_deterministic = false;
  /// Where a kernel has left the results.
  mutable const result* on_device = nullptr;

  [[nodiscard]] result identity() const { return identity_of(reducer); }
  [[nodiscard]] std::size_t size() const { return from.size(); }
  [[nodiscard]] std::size_t room() const { return from.room(); }
  [[nodiscard]] std::size_t columns() const { return from.columns(); }
  void check() const { from.check(); }

  /// In a kernel. Elsewhere it only gives the type.
  template <number Position>
  auto at([[maybe_unused]] const Position& position) const {
    if constexpr (std::same_as<domain_of<Position>, symbols>) {
      return load(std::span(on_device, size()), position);
    } else {
      return identity();
    }
  }

  template <class Position>
  auto pull(const Position& position) const {
    if constexpr (is_filtered) {
      return std::pair(at(position), from.pull(position).second);
    } else {
      return std::pair(at(position), std::true_type{});
    }
  }

  template <class Position, class Take>
  auto push(const Position& position, const Take& take) const {
    const auto [value, kept] = pull(position);
    take(value, kept);
  }

  /// Sums of integers can be had in any narrower type, since they wrap round alike.
  template <class State = result>
  auto opened(window_list& into) const {
    const window_view<State> values{{}, &into.add<window_of_scan<scanned, State>>(this), size()};
    if constexpr (is_filtered) {
      return kept_as<window_view<State>, decltype(open(from, into))>{{}, values, open(from, into)};
    } else {
      return values;
    }
  }

  /// Gives what comes after the last element, if it is for `any_order`.
  carry prepare(const host& where, bool any_order, bool deterministic) const {
    is_deterministic = deterministic;
    if (!any_order && !deterministic) return start;
    if (!carries.empty()) return carries.back().value;
    const std::size_t blocks = (size() + scan_block - 1) / scan_block;
    std::vector<boxed<carry>> found(blocks + 1, {start});
    const auto end_of = [&](std::size_t block) {
      return std::min(size(), (block + 1) * scan_block);
    };
    if constexpr (Reducer::order == freedom::none) {
      window_of_scan<scanned, result> all(this, where.uses, size());
      std::vector<boxed<result>> ignored(scan_block);
      for (std::size_t block = 0; block < blocks; ++block) {
        all.fill(block * scan_block, end_of(block), ignored.data());
        found[block + 1].value = all.reached();
      }
    } else {
      const division what{size(), is_serial, false, true};
      where.each_chunk(
          what, where.chunks(what), [&](std::size_t, std::size_t begin, std::size_t end) {
            window_of_scan<scanned, result> some(this, where.uses, end);
            for (std::size_t block = begin / scan_block; block * scan_block < end; ++block)
              assign(found[block + 1].value, some.total(block * scan_block, end_of(block)));
          });
      for (std::size_t block = 0; block < blocks; ++block) {
        carry next = found[block].value;
        accumulate(reducer, next, found[block + 1].value);
        found[block + 1].value = next;
      }
    }
    carries = std::move(found);
    return carries.back().value;
  }

  /// Each work item has a run of elements. One kernel finds their totals, and then their results.
  auto run_on(device_run& device) const {
    auto* const results = static_cast<result*>(device.scratch(size() * sizeof(result)));
    std::vector<boxed<result>> before;
    std::vector<boxed<result>> totals;
    for (const bool stores : {false, true}) {
      device.kernel([&] {
        const work_items items(size(), 1 << 16, freedom::regroup);
        before.resize(items.count, {identity()});
        totals.resize(items.count, {identity()});
        const auto base = device_array(&before[0].value, items.count, traffic::in)[items.own];
        const auto is_second = symbol<unsigned>::of(recorder::current().own_parameter(
                                   graph::constant::of(unsigned{stores}))) != literal(0U);
        auto so_far = lift<symbols>(identity());
        record_loop(items.positions, so_far, [&](const auto& at) {
          from.push(at, [&](const auto& value, const auto& kept) {
            // Such an operator only ever sees plain numbers.
            if constexpr (Reducer::order != freedom::none) {
              const auto earlier = so_far;
              accumulate(reducer, so_far, reducer.operand(value, at, std::size_t{}), kept);
              auto made = base;
              accumulate(reducer, made, IsExclusive ? earlier : so_far);
              device_array(results, size(), traffic::out).store(at, made, is_second);
            }
          });
        });
        device_array(&totals[0].value, items.count, traffic::out)
            .store(items.own, so_far, literal(true));
      });
      carry all = start;
      for (std::size_t i = 0; i < totals.size(); ++i) {
        assign(before[i].value, all);
        if constexpr (Reducer::order != freedom::none) accumulate(reducer, all, totals[i].value);
      }
    }
    on_device = results;
  }

  template <class Visit>
  auto each_producer(const Visit& visit) const {
    for_producers(from, visit);
    visit(*this);
  }

  template <class Visit>
  void each_region(const Visit& visit) const {
    from.each_region(visit);
  }
};

template <class T>
inline constexpr bool is_scan = false;
template <class From, class Reducer, bool IsExclusive>
inline constexpr bool is_scan<scanned<From, Reducer, IsExclusive>> = true;

template <class Reducer, bool IsExclusive>
struct scan_stage {
  static_assert(reducer_type<Reducer>, "give scan a reducer");
  static constexpr bool is_producer = true;

  Reducer reducer;

  template <class From>
  auto after(const From& from) const {
    return scanned<From, Reducer, IsExclusive>{{}, from, reducer};
  }
};

}  // namespace ec::detail::mapreduce
