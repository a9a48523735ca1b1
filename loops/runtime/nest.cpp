#include "loops/runtime/nest.hpp"

#include <ec/detail/wire.hpp>
#include <ec/detail/wrapper.hpp>

#include "base/cpu_levels.hpp"
#include "loops/footprint.hpp"

namespace ec::detail::loops {
namespace {

using call = calls<void(nest_call&)>;

template <offload_kind Which>
bool is_worthwhile(const nest_call& given) {
  return given.frequency >= given.of.threshold(Which);
}

bool is_worth_wakeup(const nest_call& given) { return given.is_worth_wakeup; }
cores_need two_cores(const nest_call& /*given*/) { return cores(2); }
bool suits_vectors(const nest_call& given) { return given.suits_vectors(); }
bool is_kept_whole(const nest_call& given) {
  return !given.is_left_to_inner && std::ranges::none_of(given.of.inner, [](const nest* each) {
    return each->at.in_wide_lanes != nullptr;
  });
}
std::uint64_t frequency_of(const nest_call& given) { return given.frequency; }

template <cpu_level Target>
void run_clone(nest_call& given) {
  given.of.at.clones[slot_of(Target)](given.inputs, given.whole_ranges().data(), given.outputs);
  given.is_done = true;
}

void run_lanes(nest_call& given) {
  run_in_lanes(given, given.whole_ranges());
  given.is_done = true;
}

void run_tiled(nest_call& given) {
  given.of.at.tiled(given.inputs, given.whole_ranges().data(), given.outputs);
  given.is_done = true;
}

template <void (*Run)(context&, const nest_call&)>
void run_with(context& ctx, nest_call& given) {
  Run(ctx, given);
  given.is_done = true;
}

void leave_to_program(nest_call& /*given*/) {}

template <auto Variant>
constexpr void (*plainly)(nest_call&) = Variant;
template <auto Run>
constexpr call::thunk with_context = call::invoke_with_context<run_with<Run>, false>;

constexpr const char* settings[] = {"loops.threshold", "loops.vector", "loops.threads",
                                    "loops.opencl"};
constexpr const char* metric = "execution frequency";
constexpr const char* parameters[] = {"entry"};

const planning_record& planning() {
  static constexpr planning_record shared = [] {
    planning_record made{};
    made.metric = {metric, call::measure<frequency_of>};
    made.parameters = parameters;
    made.load = [](const bundle_state&) -> const bundle_plan* { return nullptr; };
    return made;
  }();
  return shared;
}

}  // namespace

range_list nest_call::whole_ranges() const {
  const access_pattern& touched = of.about.touched;
  range_list ranges{};
  for (std::size_t j = 0; j < touched.divisible.size(); ++j) {
    const number last = touched.variables[touched.divisible[j]].base;
    ranges[(2 * j) + 1] = value_of(last, numbers) + 1;
  }
  return ranges;
}

bool nest_call::suits_vectors() const {
  const std::int32_t slot = of.about.row_length.slot;
  if (numbers == nullptr || slot < 0 || of.is_forced(offload_kind::vector)) return true;
  clone* const widest = of.at.clones[slot_of(cpu_level::avx512)];
  const std::uint32_t scale = widest != nullptr && widest == of.best_clone() ? 2 : 1;
  // What is left over runs one at a time, and a step saves about one such iteration. After steps of
  // bytes, LLVM takes one of half the length.
  const std::uint32_t step = scale * of.about.step;
  const auto length = static_cast<std::uint64_t>(numbers[slot]);
  return length / step >= length % std::min(step, scale * 16);
}

bundle_record nest::blank_record(const location& where) {
  return {abi_version,
          true,
          true,
          "",
          "",
          "void (ec::detail::loops::nest_call &)",
          "",
          where,
          metric,
          nullptr,
          []() -> const void* { return nullptr; },
          {},
          settings,
          {},
          {},
          {},
          &planning(),
          nullptr};
}

nest::nest(site& given) : at(given), about(unpacked<description>({given.text, given.length})) {
  using enum clause_class;
  const auto enough = [&]<offload_kind Which>() {
    return clause_record{"frequency >= threshold", 0, input, call::test<is_worthwhile<Which>>};
  };
  const clause_record avx2{"ec::cpu.avx2", 0, configuration, test_once<has_level<cpu_level::avx2>>};
  const clause_record avx512{"ec::cpu.avx512bw", 0, configuration,
                             test_once<has_level<cpu_level::avx512>>};
  const auto [plain, for_avx2, for_avx512] = at.clones;

#ifdef EC_HAS_OPENCL
  if (!about.kernel.empty()) {
    const auto lease_device = [](arguments args, lease* held) {
      return acquire_device(*static_cast<const nest_call*>(args[0]), *held);
    };
    add_variant("loop_opencl", 8, {offload_kind::opencl},
                {enough.operator()<offload_kind::opencl>(),
                 {"independent, and worth moving", 0, input, call::test<can_use_device>},
                 {"ec::opencl()", 0, resource, lease_device}},
                &with_context<run_on_device>);
    variants_.back().may_decline = true;
  }
#endif
  std::vector<clause_record> for_threads{
      enough.operator()<offload_kind::threads>(),
      {"worth waking the workers", 0, input, call::test<is_worth_wakeup>},
      {"iterations are independent", 0, input, call::test<can_use_threads>},
      {"ec::cores(2)", 0, resource, call::test<two_cores>}};
  const clause_record long_enough = enough.operator()<offload_kind::vector>();
  first_on_host_ = variants_.size();
  const auto add_reordered = [&](const char* name, const char* threaded_name, int rank,
                                 std::vector<clause_record> clauses, const void* alone,
                                 const void* threaded) {
    if (const cpu_level level = clone_levels[about.reordered_slot]; level != cpu_level::plain)
      clauses.insert(clauses.begin(), level == cpu_level::avx2 ? avx2 : avx512);
    std::vector<clause_record> for_both = clauses;
    for_both.insert(for_both.end(), for_threads.begin(), for_threads.end());
    add_variant(threaded_name, rank + 1, {offload_kind::threads, nullptr, true}, for_both,
                threaded);
    add_variant(name, rank, {offload_kind::vector, nullptr, true}, clauses, alone);
  };
  if (at.in_wide_lanes != nullptr) {
    add_reordered("loop_lanes", "loop_lanes_threads", 6,
                  {long_enough, {"lanes are independent", 0, input, call::test<can_use_lanes>}},
                  &plainly<run_lanes>, &with_context<run_lanes_on_threads>);
  }
  if (at.tiled != nullptr) {
    add_reordered("loop_tiled", "loop_tiled_threads", 4, {long_enough}, &plainly<run_tiled>,
                  &with_context<run_tiled_on_threads>);
  }
  if (plain == nullptr)
    for_threads.insert(for_threads.begin(), for_avx2 != nullptr ? avx2 : avx512);
  add_variant("loop_threads", 3, {offload_kind::threads}, for_threads,
              &with_context<run_on_threads>);
  const clause_record long_rows{"rows are long enough", 0, input, call::test<suits_vectors>};
  const clause_record whole{"no inner loop would take threads or lanes", 0, input,
                            call::test<is_kept_whole>};
  if (for_avx512 != nullptr)
    add_variant("loop_avx512", 2, {offload_kind::vector, for_avx512},
                {avx512, long_enough, long_rows, whole}, &plainly<run_clone<cpu_level::avx512>>);
  if (for_avx2 != nullptr)
    add_variant("loop_avx2", 1, {offload_kind::vector, for_avx2},
                {avx2, long_enough, long_rows, whole}, &plainly<run_clone<cpu_level::avx2>>);
  add_variant("loop_original", 0, {}, {}, &plainly<leave_to_program>);
  variants_.back().indispensable = true;

  record.name = about.name.c_str();
  record.id = texts_.emplace_back(about.name + "()").c_str();
  record.variants = variants_;
  record.publish = at.publish;
}

void nest::add_variant(const char* name, int rank, way taken, std::vector<clause_record> clauses,
                       const void* function) {
  variants_.push_back({.name = name,
                       .qualified_name = texts_.emplace_back(about.name + "::" + name).c_str(),
                       .source = source,
                       .clauses = clauses_.emplace_back(std::move(clauses)),
                       .may_decline = false,
                       .indispensable = false,
                       .is_adapted = taken.kind && taken.kind != offload_kind::vector,
                       .rank = rank,
                       .traits = nullptr,
                       .function = function,
                       .planning = nullptr});
  ways_.push_back(taken);
}

clone* nest::best_clone() const {
  const auto [plain, avx2, avx512] = at.clones;
  if (avx512 != nullptr && has_level<cpu_level::avx512>()) return avx512;
  return avx2 != nullptr && has_level<cpu_level::avx2>() ? avx2 : plain;
}

}  // namespace ec::detail::loops
