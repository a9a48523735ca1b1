// Each object's touched span goes to the device. Results come back aside, and only the elements
// that the nest writes are then copied home: another thread may own the gaps between them.
#include <algorithm>
#include <cfenv>
#include <ec/detail/lease.hpp>
#include <ec/opencl.hpp>

#include "base/float_mode.hpp"
#include "loops/footprint.hpp"
#include "loops/runtime/nest.hpp"

namespace ec::detail::loops {
namespace {

struct region {
  interval bytes;
  bool is_read = false;
  bool is_written = false;
  std::vector<std::uint32_t> groups{};

  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(bytes.most - bytes.least) + 1;
  }
};

std::byte* at(wide address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<std::byte*>(static_cast<std::uintptr_t>(address));
}

/// Groups that overlap share a region, as they share memory.
std::vector<region> regions_of(const access_pattern& touched, const footprint& actual) {
  std::vector<region> all;
  const auto absorb = [](region& into, const region& other) {
    into.bytes = {std::min(into.bytes.least, other.bytes.least),
                  std::max(into.bytes.most, other.bytes.most)};
    into.is_read |= other.is_read;
    into.is_written |= other.is_written;
  };
  for (const access& each : touched.accesses) {
    region own{actual.bytes_of(each), !each.writes, each.writes, {each.group}};
    // So that elements are as aligned on the device as they are here.
    own.bytes.least &= ~wide{7};
    each.group < all.size() ? absorb(all[each.group], own) : all.push_back(own);
  }
  std::ranges::sort(all, {}, [](const region& each) { return each.bytes.least; });
  std::vector<region> merged;
  for (const region& each : all) {
    if (merged.empty() || merged.back().bytes.most < each.bytes.least) {
      merged.push_back(each);
    } else {
      absorb(merged.back(), each);
      merged.back().groups.push_back(each.groups[0]);
    }
  }
  return merged;
}

std::size_t bytes_in(const std::vector<region>& all) {
  std::size_t sum = 0;
  for (const region& each : all) sum += each.size();
  return sum;
}

/// Copies what an access writes, from `shift` bytes away, in runs as long as they come.
void copy_home(const access& write, const footprint& actual, wide shift) {
  std::vector<std::pair<wide, wide>> strides;
  for (const auto& [variable, factor] : write.address.terms) {
    const wide stride = actual.value(factor);
    if (stride != 0) strides.emplace_back(stride < 0 ? -stride : stride, actual.last[variable]);
  }
  std::ranges::sort(strides, std::greater());
  wide run = write.bytes;
  for (; !strides.empty() && strides.back().first <= run; strides.pop_back())
    run += strides.back().first * strides.back().second;
  const auto copy = [&](const auto& self, std::size_t depth, wide address) -> void {
    if (depth == strides.size()) {
      std::memcpy(at(address), at(address + shift), static_cast<std::size_t>(run));
      return;
    }
    for (wide i = 0; i <= strides[depth].second; ++i)
      self(self, depth + 1, address + (i * strides[depth].first));
  };
  copy(copy, 0, actual.bytes_of(write).least);
}

/// Keeps a driver's own arithmetic out of the caller's flags.
class flags_kept : immovable {
 public:
  flags_kept() { std::fegetexceptflag(&saved_, exceptional); }
  ~flags_kept() { std::fesetexceptflag(&saved_, exceptional); }

 private:
  static constexpr int exceptional = FE_ALL_EXCEPT & ~FE_INEXACT;
  std::fexcept_t saved_{};
};

/// As `raised_flag`s.
std::uint32_t flags_of_caller() {
  const auto own = [](int flag, raised_flag as) {
    return std::fetestexcept(flag) != 0 ? static_cast<std::uint32_t>(as) : 0;
  };
  return own(FE_INVALID, raised_flag::invalid) | own(FE_DIVBYZERO, raised_flag::division_by_zero) |
         own(FE_OVERFLOW, raised_flag::overflow) | own(FE_UNDERFLOW, raised_flag::underflow);
}

opencl_program program_of(const description& about) {
  return opencl_program(about.kernel,
                        about.divides_floats ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w",
                        about.file.c_str());
}

}  // namespace

bool can_use_device(const nest_call& call) {
  if (call.numbers == nullptr) return true;
  const description& about = call.of.about;
  const footprint actual(about.touched, call.numbers);
  call.independent = 0;
  if (actual.value(about.is_exact) == 0 || !actual.is_sound() ||
      float_mode::of_thread() != float_mode())
    return false;
  double items = 1;
  for (std::size_t j = 0; j < about.touched.divisible.size(); ++j) {
    if (!call.is_independent(j)) continue;
    call.independent |= 1U << j;
    items *= static_cast<double>(actual.last[about.touched.divisible[j]] + 1);
  }
  if (call.of.is_forced(offload_kind::opencl)) return call.independent != 0;
  // A byte takes about as long to move as 8 units of cost do on the host.
  const double work = static_cast<double>(call.frequency) * about.cost;
  return items >= 1 << 14 &&
         work >= 64 * static_cast<double>(bytes_in(regions_of(about.touched, actual)));
}

bool acquire_device(const nest_call& call, lease& held) {
  const flags_kept kept;
  const description& about = call.of.about;
  std::size_t bytes = 0;
  if (call.numbers != nullptr) {
    bytes = bytes_in(regions_of(about.touched, footprint(about.touched, call.numbers)));
  } else {
    // A preparation builds the programs that the file is known to have.
    program_of(about);
  }
  const device_need wanted = opencl({.memory = bytes,
                                     .fp64 = about.uses_doubles,
                                     .gpu = !call.of.is_forced(offload_kind::opencl)});
  return held.listing != nullptr ? describe(wanted, *held.listing) : acquire(wanted, held);
}

void run_on_device(context& ctx, const nest_call& call) {
  const description& about = call.of.about;
  const flags_kept kept;
  const std::uint32_t raised_before = flags_of_caller();
  opencl_device& device = ctx.opencl();
  if ((device.native().getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) == 0)
    throw declined("the device has no subnormal floats");
  const opencl_program program = program_of(about);
  // So that nothing is moved for a kernel that does not build.
  static_cast<void>(device.program(program));

  // The kernel's first argument: the inputs; the work items; for each divisible loop its count, and
  // whether the items divide it; and for each group, the host's address of its block.
  std::vector<std::uint64_t> words(call.inputs, call.inputs + about.input_words);
  words.push_back(1);
  for (std::size_t j = 0; j < about.touched.divisible.size(); ++j) {
    words.insert(words.end(), {call.whole_ranges()[(2 * j) + 1], (call.independent >> j) & 1U});
    if (words.back() != 0) words[about.input_words] *= words[words.size() - 2];
  }
  const footprint actual(about.touched, call.numbers);
  const std::vector<region> regions = regions_of(about.touched, actual);
  const std::size_t groups = about.touched.groups();
  words.resize(words.size() + groups);
  const std::span origins = std::span(words).last(groups);

  std::vector<std::unique_ptr<std::byte[]>> aside;
  std::vector<wide> shifts(groups);
  std::vector<kernel_argument> arguments(2 + groups, kernel_argument(device_span<std::byte>()));
  std::array<std::uint32_t, 1> raised{};
  opencl_job job(device);
  for (const region& each : regions) {
    std::span memory(at(each.bytes.least), each.size());
    if (each.is_written) {
      aside.push_back(std::make_unique_for_overwrite<std::byte[]>(each.size()));
      if (each.is_read) std::ranges::copy(memory, aside.back().get());
      memory = {aside.back().get(), each.size()};
    }
    const auto [mapped] = job.map(!each.is_written ? in(memory)
                                  : each.is_read   ? inout(memory)
                                                   : out(memory));
    for (const std::uint32_t group : each.groups) {
      arguments[1 + group] = kernel_argument(mapped);
      origins[group] = static_cast<std::uint64_t>(each.bytes.least);
      shifts[group] = reinterpret_cast<std::intptr_t>(memory.data()) - each.bytes.least;
    }
  }
  arguments[0] = kernel_argument(std::get<0>(job.map(in(words))));
  arguments.back() = kernel_argument(std::get<0>(job.map(inout(raised))));
  launch_untyped(job, program, "nest", work_size(words[about.input_words]).in_groups_of(64),
                 arguments);
  job.commit();
  if ((raised[0] & ~raised_before) != 0)
    throw declined("the loop may raise a floating-point exception flag, which only the host can");
  std::feraiseexcept(FE_INEXACT);
  for (const access& each : about.touched.accesses) {
    if (each.writes) copy_home(each, actual, shifts[each.group]);
  }
}

}  // namespace ec::detail::loops
