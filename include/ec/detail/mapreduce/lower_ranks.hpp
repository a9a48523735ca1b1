// A description whose elements the ranks hold in parts, in their order. Each runs its part, and all
// combine the partial results alike, so all have the same bits.
#pragma once

#include <ec/detail/mapreduce/lowerings.hpp>
#include <ec/detail/mapreduce/stencil.hpp>
#include <ec/ranks.hpp>

namespace ec::detail::mapreduce {

enum class mishap : std::uint8_t { none, invalid_argument, out_of_range, other };

struct rank_part {
  std::uint64_t elements;
  mishap failure;
  /// The partial result, or the message.
  bytes held;
};

/// What `work()` gave on each rank. If it throws on one, all throw, so that none is left waiting.
template <class Work>
std::vector<rank_part> parts_from(const ranks& all, std::size_t elements, const Work& work) {
  const auto share = [&](mishap kind, bytes held) {
    return all.all_gather(rank_part{elements, kind, std::move(held)});
  };
  bytes own;
  try {
    own = work();
  } catch (const std::exception& failure) {
    share(dynamic_cast<const std::invalid_argument*>(&failure) ? mishap::invalid_argument
          : dynamic_cast<const std::out_of_range*>(&failure)   ? mishap::out_of_range
                                                               : mishap::other,
          failure.what());
    throw;
  } catch (...) {
    share(mishap::other, "an exception of an unknown type");
    throw;
  }
  std::vector<rank_part> parts = share(mishap::none, std::move(own));
  for (std::size_t r = 0; r < parts.size(); ++r) {
    if (parts[r].failure == mishap::none) continue;
    const std::string what = "on rank " + std::to_string(r) + ": " + parts[r].held;
    if (parts[r].failure == mishap::invalid_argument) throw std::invalid_argument(what);
    if (parts[r].failure == mishap::out_of_range) throw std::out_of_range(what);
    throw std::runtime_error(what);
  }
  return parts;
}

/// This rank's part: with a context on its cores and vectors, and otherwise as the plain loop.
template <class Description, class Lowering, class... More>
void compute_part(const Description& part, Lowering& lowered, context* ctx, More... more) {
  ctx != nullptr ? compute_quickly(part, lowered, ctx, more...)
                 : lowered.compute({cpu_level::plain, nullptr}, more...);
}

template <class Result = void, class Description, class... More>
auto run_part(const Description& part, context* ctx, More... more) {
  auto lowered = lower<Result>(part);
  compute_part(part, lowered, ctx, more...);
  return lowered.finish();
}

/// Gives a scan what the earlier ranks' elements come to.
template <class From, class Reducer, bool IsExclusive>
void join_ranks(const ranks& all, const scanned<From, Reducer, IsExclusive>& scan,
                const host& where, bool is_deterministic,
                std::vector<std::vector<std::byte>>& /*kept*/) {
  static_assert(!Reducer::is_indexed, "a scan across ranks cannot be of argmin or argmax");
  using carry = decltype(scan.start);
  const auto total = [&] { return packed(scan.prepare(where, true, is_deterministic)); };
  if constexpr (Reducer::order == freedom::none) {
    for (std::size_t turn = 0; turn < all.size(); ++turn) {
      const auto parts = parts_from(all, 0, [&] { return turn == all.rank() ? total() : bytes(); });
      if (turn + 1 == all.rank()) scan.start = unpacked<carry>(parts[turn].held);
    }
  } else {
    const auto parts = parts_from(all, 0, total);
    for (std::size_t r = 0; r < all.rank(); ++r)
      accumulate(scan.reducer, scan.start, unpacked<carry>(parts[r].held));
    for (auto& each : scan.carries)
      accumulate(scan.reducer, each.value, std::exchange(each.value, scan.start));
  }
}

/// Gives a stencil the elements beside this rank's.
template <class From, border_kind Edge, class Body>
void join_ranks(const ranks& all, const stencilled<From, Edge, Body>& stencil, const host& where,
                bool is_deterministic, std::vector<std::vector<std::byte>>& kept) {
  using input = typename stencilled<From, Edge, Body>::input;
  const std::size_t width = stencil.is_grid ? stencil.columns() : 1;
  const auto parts = parts_from(all, width, [&] {
    const std::size_t size = stencil.size();
    const std::size_t count = std::min(size, stencil.radius * width);
    const auto ends = std::make_unique<input[]>(2 * count);
    stencil.prepare(where, true, is_deterministic);
    window_list windows{cpu_level::plain, size};
    const auto from = open(stencil.from, windows);
    write_out(from, cpu_level::plain, 0, count, ends.get());
    write_out(from, cpu_level::plain, size - count, size, ends.get() + count);
    return bytes(reinterpret_cast<const char*>(ends.get()), 2 * count * sizeof(input));
  });
  std::vector<bytes> sent;
  for (const rank_part& each : parts) {
    check_equal("two ranks have rows of {} and {} cells", parts[0].elements, each.elements);
    sent.push_back(each.held);
  }
  if (width != 0)
    stencil.halo = kept.emplace_back(halo_from(stencil.shape(), sent, all.rank())).data();
}

/// `totals` is the partial result that `run(continues)` leaves. It becomes that of all ranks.
template <class Reducer, class Totals, class Run>
void combine_ranks(const ranks& all, const Reducer& reducer, std::size_t elements, Totals& totals,
                   const Run& run) {
  const auto held = [&] {
    bytes out;
    totals.each([&](const auto& cell) { pack_into(out, cell); });
    return out;
  };
  const auto own = [&](bool continues) {
    run(continues);
    return held();
  };
  const auto take = [&](std::string_view in) {
    totals.each([&](auto& cell) { unpack_from(in, cell); });
  };
  constexpr const char* uneven = "two ranks have partial results of {} and {} bytes";
  if constexpr (Reducer::order == freedom::none) {
    for (std::size_t turn = 0; turn < all.size(); ++turn) {
      const auto mine = [&] {
        return turn == all.rank() ? own(turn > 0) : bytes(totals.size(), 0);
      };
      const std::vector<rank_part> parts = parts_from(all, elements, mine);
      for (const rank_part& each : parts)
        check_equal(uneven, parts[0].held.size(), each.held.size());
      take(parts[turn].held);
    }
  } else {
    std::vector<rank_part> parts = parts_from(all, elements, [&] { return own(false); });
    for (const rank_part& each : parts) check_equal(uneven, parts[0].held.size(), each.held.size());
    pairwise(parts.size(), [&](std::size_t i, std::size_t j) {
      take(parts[i].held);
      std::string_view in = parts[j].held;
      totals.each([&](auto& total) {
        auto cell = total;
        unpack_from(in, cell);
        absorb_into(reducer, total, cell, parts[i].elements);
      });
      parts[i].held = held();
      parts[i].elements += parts[j].elements;
    });
  }
}

/// Runs of cells, of several types.
template <class... Cells>
struct cell_runs {
  std::tuple<std::span<Cells>...> runs;

  template <class Visit>
  void each(const Visit& visit) const {
    std::apply([&](auto... run) { (std::ranges::for_each(run, visit), ...); }, runs);
  }
  /// In bytes, when packed.
  [[nodiscard]] std::size_t size() const {
    return std::apply(
        [](auto... run) { return ((run.empty() ? 0 : run.size() * packed(run[0]).size()) + ...); },
        runs);
  }
};

template <class Result, class Description, class Reducer>
auto across(const ranks& all, Description part, const reduce_sink<Reducer>& sink, context* ctx) {
  auto total = identity_for<Result>(part);
  const cell_runs<decltype(total)> totals{{std::span(&total, 1)}};
  combine_ranks(all, sink.reducer, part.elements.size(), totals, [&](bool /*continues*/) {
    if constexpr (Reducer::order == freedom::none) part.into.reducer.initial = total;
    total = run_part<Result>(part, ctx);
  });
  return total;
}

/// The tables are made aside, so that an error on any rank leaves all destinations as they were.
template <class Result, class Description, class Reducer, class... Destinations>
void across(const ranks& all, Description part, const keyed_sink<Reducer, Destinations...>& sink,
            context* ctx) {
  std::tuple<std::unique_ptr<typename Destinations::value_type[]>...> aside;
  cell_runs<typename Destinations::value_type...> totals;
  for_indices<sizeof...(Destinations)>([&](auto d) {
    auto& out = std::get<d>(part.into.destinations);
    using destination = std::remove_reference_t<decltype(out)>;
    const std::size_t cells = as_matrix(out).rows * as_matrix(out).columns;
    std::get<d>(aside) = std::make_unique<typename destination::value_type[]>(cells);
    std::get<d>(totals.runs) = {std::get<d>(aside).get(), cells};
    if constexpr (is_matrix<destination>) {
      out = {std::get<d>(aside).get(), out.rows, out.columns};
    } else {
      out = std::get<d>(totals.runs);
    }
  });
  combine_ranks(all, sink.reducer, part.elements.size(), totals, [&](bool continues) {
    std::apply([](auto... out) { (check_stride(as_matrix(out)), ...); }, sink.destinations);
    run_part(part, ctx, continues);
  });
  for_indices<sizeof...(Destinations)>([&](auto d) {
    const auto out = as_matrix(std::get<d>(sink.destinations));
    for (std::size_t key = 0; key < out.rows; ++key)
      std::copy_n(std::get<d>(aside).get() + (key * out.columns), out.columns, out.row(key));
  });
}

template <class Result, class Description, class Reducer, class Map>
void across(const ranks& all, const Description& part, const sparse_sink<Reducer, Map>& /*sink*/,
            context* ctx) {
  using lowering = sparse_lowering<Description, Map>;
  using pairs = std::vector<std::pair<typename Map::key_type, typename lowering::cell>>;
  lowering whole(part);
  const auto own = [&](lowering& lowered) {
    part.elements.check();
    compute_part(part, lowered, ctx);
    return packed(pairs(lowered.totals().begin(), lowered.totals().end()));
  };
  if constexpr (Reducer::order == freedom::none) {
    for (std::size_t turn = 0; turn < all.size(); ++turn) {
      const auto parts =
          parts_from(all, 0, [&] { return turn == all.rank() ? own(whole) : bytes(); });
      for (const auto& [key, total] : unpacked<pairs>(parts[turn].held))
        whole.totals()[key] = total;
    }
  } else {
    lowering mine(part);
    std::size_t first = 0;
    for (const rank_part& each : parts_from(all, part.elements.size(), [&] { return own(mine); }))
      whole.absorb(unpacked<pairs>(each.held), std::exchange(first, first + each.elements));
  }
  whole.finish();
}

template <class Result, class Description, class... Destinations>
std::size_t across(const ranks& all, const Description& part,
                   const store_sink<Destinations...>& /*sink*/, context* ctx) {
  std::size_t stored = 0;
  parts_from(all, 0, [&] {
    stored = run_part(part, ctx);
    return bytes();
  });
  return stored;
}

template <class Description>
lowering_need<cores_need> cores_for_part(const Description& part) {
  return {{}, "", cores(1, part.order != freedom::none && is_worth_threads(part) ? all : 1)};
}

template <class Result, class Description>
Result on_ranks(const Description& part, const ranks& all, context* ctx = nullptr) {
  std::vector<std::vector<std::byte>> halos;
  if constexpr (decltype(part.elements)::has_windows) {
    parts_from(all, 0, [&] { return part.elements.check(), bytes(); });
    const bool has_vectors = ctx != nullptr && vectors_for(part).obstacle.empty();
    const host where{has_vectors ? widest_target() : cpu_level::plain, ctx};
    part.elements.each_producer(
        [&](const auto& each) { join_ranks(all, each, where, part.is_deterministic, halos); });
  }
  return deliver<Result>(part, [&] { return across<Result>(all, part, part.into, ctx); });
}

template <class Result, class Description>
Result on_ranks(const Description& part, const ranks& all, context& ctx) {
  return on_ranks<Result>(part, all, &ctx);
}

template <class Clause>
bool meets(const Clause& clause, [[maybe_unused]] lease& held) {
  if constexpr (std::is_base_of_v<need, Clause>) {
    return acquire(clause, held);
  } else {
    return static_cast<bool>(clause);
  }
}

/// For a description with clauses of its own. Unless they hold on every rank, all decline.
template <class Result, class Describe, class Test>
Result on_ranks_if(const Describe& describe, const ranks& all, const Test& holds) {
  lease held;
  const auto answers = parts_from(all, 0, [&] { return bytes(holds(held) ? "" : "no"); });
  for (std::size_t r = 0; r < answers.size(); ++r) {
    if (!answers[r].held.empty())
      throw declined("its clauses do not hold on rank " + std::to_string(r));
  }
  const auto part = describe();
  acquire(cores_for_part(part), held);  // It can do without.
  context ctx(held);
  return on_ranks<Result>(part, all, &ctx);
}

}  // namespace ec::detail::mapreduce
