#include "bundler/standalone/built_in_plan.hpp"

#include <fmt/format.h>

#include <charconv>
#include <numeric>

#include "base/text.hpp"
#include "dispatch/registry.hpp"
#include "planning/runtime/arrange.hpp"

namespace ec::bundler {
namespace {

using namespace detail::planning;

/// From what `detail::cpu_model` gives.
std::optional<cpu_model> model_of(const machine_entry& entry, detail::architecture family) {
  const std::string_view text = entry.machine.cpu;
  const bool is_x86 = family == detail::architecture::x86;
  const std::string_view mark = is_x86 ? " #" : "MIDR 0x";
  const std::size_t at = text.rfind(mark);
  if (entry.machine.architecture != (is_x86 ? "x86_64" : "aarch64") || at == std::string_view::npos)
    return std::nullopt;
  cpu_model model{std::string(text.substr(0, at)), 0, &entry};
  const char* const end = std::to_address(text.end());
  const auto [stop, failure] =
      std::from_chars(&text[at] + mark.size(), end, model.number, is_x86 ? 10 : 16);
  return stop == end && failure == std::errc() ? std::optional(model) : std::nullopt;
}

/// A plan has the types that C++ gives a function, and C has no overloads.
const bundle_entry* entry_for(const bundle& of, const machine_entry& machine) {
  const auto found = std::ranges::find_if(machine.bundles, [&](const bundle_entry& each) {
    return of.declared.is_c ? each.id.starts_with(of.declared.name + "(")
                            : each.id == of.declared.id();
  });
  return found != machine.bundles.end() ? &*found : nullptr;
}

/// As much of the runtime's state as it takes to arrange a plan.
class stand_in {
 public:
  stand_in(const bundle& of, const bundle_entry* planned) {
    for (const variant& each : of.variants) {
      auto& clauses = clauses_.emplace_back();
      for (const clause& part : each.clauses) clauses.push_back({"", 0, part.kind, nullptr});
      records_.push_back({"", "", source_, clauses, false, false, false, false, false, false, 0, 0,
                          nullptr, nullptr, nullptr});
      detail::variant_state& state = states_.emplace_back();
      state.record = &records_.back();
      state.index = usual_.size();
      state.planning = &detail::no_variant_planning;
      usual_.push_back({&state});
      const variant_entry* known =
          planned != nullptr
              ? find_entry(planned->variants, each.declared.qualified_name(), &variant_entry::name)
              : nullptr;
      entries_.push_back(known != nullptr ? *known : variant_entry());
      std::erase_if(entries_.back().profiles, [&](const profile& timed) {
        return timed.points.empty() || !entries_.back().rejected.empty();
      });
    }
    for (std::size_t i = 0; i < usual_.size(); ++i) {
      if (!entries_[i].rejected.empty()) usual_[i].rejection = &entries_[i].rejected;
    }
    for (const variant_entry& each : entries_) {
      for (const profile& timed : each.profiles) {
        if (!ranges.contains(timed.key))
          ranges[timed.key] = arrange_ranges(usual_, entries_, timed.key);
      }
    }
  }

  [[nodiscard]] variant_order order_at(std::optional<double> key, unsigned bucket) const {
    const std::vector<detail::candidate>* steps = &usual_;
    if (key && ranges.contains(*key)) {
      for (const detail::planned_range& each : ranges.at(*key)) {
        if (each.first_bucket <= bucket) steps = &each.order;
      }
    }
    variant_order order;
    for (const detail::candidate& each : *steps) {
      if (each.rejection == nullptr && std::ranges::count(order, each.variant->index) == 0)
        order.push_back(each.variant->index);
    }
    return order;
  }

  std::map<double, std::vector<detail::planned_range>> ranges;

 private:
  detail::source_record source_;
  std::deque<std::vector<detail::clause_record>> clauses_;
  std::deque<detail::variant_record> records_;
  std::deque<detail::variant_state> states_;
  std::vector<detail::candidate> usual_;
  std::vector<variant_entry> entries_;
};

/// Other fingerprints depend on the flags and the language, which are not those of the planned
/// build.
void check_fit(const bundle& of, const bundle_entry& entry, diagnostics& found) {
  const auto refuse = [&](const std::string& why) {
    found.error(of.declared.where, fmt::format("the plan of bundle '{}' cannot be built in: {}",
                                               of.declared.name, why));
  };
  const auto names_nothing = [](const std::optional<measure>& given) {
    return !given || given->uses.empty();
  };
  if (of.metric && names_nothing(of.metric) && names_nothing(of.key) && of.axes != entry.axes)
    refuse("its metric or its key has changed; run `ecbundle plan` again");
  for (const variant& each : of.variants) {
    if (each.metric)
      refuse(fmt::format("variant '{}' has a metric of its own", each.declared.name));
  }
}

}  // namespace

std::vector<cpu_model> models_in(const plan_contents& plan, section_family family) {
  std::vector<cpu_model> models;
  for (const machine_entry& each : plan) {
    const std::optional<cpu_model> model = family ? model_of(each, *family) : std::nullopt;
    const auto is_same = [&](const cpu_model& other) {
      return other.planned->machine.cpu == each.machine.cpu;
    };
    if (model && std::ranges::none_of(models, is_same)) models.push_back(*model);
  }
  return models;
}

std::vector<plan_row> rows_for(const bundle& of, const std::vector<cpu_model>& models,
                               diagnostics& found) {
  std::deque<stand_in> arranged;
  std::map<double, std::set<unsigned>> starts;
  for (const cpu_model& each : models) {
    const bundle_entry* entry = entry_for(of, *each.planned);
    if (entry != nullptr) check_fit(of, *entry, found);
    for (const auto& [key, ranges] : arranged.emplace_back(of, entry).ranges) {
      for (const detail::planned_range& range : ranges)
        starts[key].insert(of.metric ? range.first_bucket : 0);
    }
  }
  std::vector<plan_row> rows;
  const auto add = [&](std::optional<double> key, unsigned bucket) {
    plan_row row{key, static_cast<float>(detail::bucket_start(bucket)), {}};
    for (const stand_in& each : arranged) row.orders.push_back(each.order_at(key, bucket));
    if (rows.empty() || rows.back().key != key || rows.back().orders != row.orders)
      rows.push_back(std::move(row));
  };
  for (const auto& [key, buckets] : starts) {
    for (const unsigned bucket : buckets) add(key, bucket);
  }
  if (of.key || rows.empty()) add(std::nullopt, 0);

  variant_order usual(of.variants.size());
  std::iota(usual.begin(), usual.end(), std::size_t{0});
  const auto is_usual = [&](const plan_row& row) {
    return std::ranges::count(row.orders, usual) == std::ssize(row.orders);
  };
  return std::ranges::all_of(rows, is_usual) ? std::vector<plan_row>() : rows;
}

}  // namespace ec::bundler
