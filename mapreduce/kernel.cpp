#include "mapreduce/kernel.hpp"

#include <ec/detail/mapreduce/work_items.hpp>

#include "resources/devices/stand_ins.hpp"

namespace ec::detail::mapreduce {

work_items::work_items(std::size_t elements, std::size_t most, freedom order, unsigned passes)
    : count(std::max<std::size_t>(
          1, std::min(recorder::current().is_measuring() ? 1 : most, elements))),
      own(symbol<std::size_t>::of(recorder::current().work_item())),
      positions{own} {
  const auto size = [](std::size_t value) {
    return symbol<std::size_t>::of(recorder::current().own_parameter(constant::of(value)));
  };
  if (order == freedom::reorder) {
    positions = {size(elements), own, size(count)};
  } else {
    const auto run = size((elements + count - 1) / count);
    positions = {extreme<true>::join((own * run) + run, size(elements)), own * run};
  }
  recorder::current().set_launch(count, passes);
}

std::vector<device_span<std::byte>> map_memory(const graph_data& data, device_job& job) {
  std::vector<device_span<std::byte>> mapped{
      std::get<0>(job.map(std::as_bytes(std::span(data.parameters))))};
  for (const buffer_record& each : data.buffers) {
    const std::span bytes(const_cast<std::byte*>(each.bytes().data()), each.size);
    mapped.push_back(std::get<0>(job.map(each.size == 0               ? ec::scratch<std::byte>(8)
                                         : each.moves == traffic::in  ? ec::in(bytes)
                                         : each.moves == traffic::out ? ec::out(bytes)
                                                                      : ec::inout(bytes))));
  }
  return mapped;
}

lowering_need<device_need> device_for(mr::language kind, [[maybe_unused]] std::size_t bytes,
                                      [[maybe_unused]] bool uses_doubles) {
#ifdef EC_HAS_OPENCL
  if (kind == mr::language::opencl) return {{}, "", opencl_need(bytes, uses_doubles)};
#endif
#ifdef EC_HAS_CUDA
  if (kind == mr::language::cuda) return {{}, cuda_obstacle(), cuda_need(bytes)};
#endif
  return {{},
          kind == mr::language::cuda ? "ecbundle-mapreduce was built without CUDA"
                                     : "ecbundle-mapreduce was built without OpenCL",
          {}};
}

void* device_run::scratch(std::size_t bytes) {
  const buffer_range whole{scratch_.emplace_back(make_buffer(bytes, 1)).get(), 0, bytes};
  in_scratch_.push_back({whole, true, true});
  return host_address(whole);
}

void device_run::kernel(function_ref<void()> record) {
  const auto buffers = [&] {
    std::vector<buffer_argument> all = in_scratch_;
    // A body may yet meet another.
    if (const buffer_notes* notes = buffer_notes::current())
      all.insert(all.end(), notes->met.begin(), notes->met.end());
    return all;
  };
  const auto lasts = [&](std::span<const std::byte> input) {
    const auto holds = [&](const void* first, std::size_t size) {
      return reinterpret_cast<std::uintptr_t>(input.data()) -
                 reinterpret_cast<std::uintptr_t>(first) <
             size;
    };
    return std::ranges::any_of(lasting_,
                               [&](auto each) { return holds(each.data(), each.size()); }) ||
           std::ranges::any_of(buffers(), [&](const auto& each) {
             return holds(host_address(each.range), each.range.bytes);
           });
  };
  recorder recorded(has_captures_);
  if (why_ == purpose::launching) recorded.copy_inputs_but(lasts);
  if (why_ == purpose::measuring) recorded.start_measuring();
  record();
  const std::vector<buffer_argument> met = buffers();
  const stand_ins in_place_of_spans(met);
  take_(recorded);
}

void launch([[maybe_unused]] mr::language kind, [[maybe_unused]] context& ctx, bool has_captures,
            recording record) {
  const auto take = [&]([[maybe_unused]] const recorder& recorded) {
#ifdef EC_HAS_OPENCL
    if (kind == mr::language::opencl) launch_opencl(ctx, recorded);
#endif
#ifdef EC_HAS_CUDA
    if (kind == mr::language::cuda) launch_cuda(ctx, recorded);
#endif
  };
  device_run launching(device_run::purpose::launching, has_captures, take);
  record(launching);
}

std::string source_of(mr::language kind, bool has_captures, recording record) {
  std::vector<std::string> kernels;
  const auto take = [&](const recorder& recorded) {
    std::string text = graph::source_of(kind, recorded);
    if (kernels.empty() || kernels.back() != text) kernels.push_back(std::move(text));
  };
  device_run reading(device_run::purpose::reading, has_captures, take);
  record(reading);
  std::string all;
  for (std::size_t i = 0; i + 1 < kernels.size(); ++i)
    all += kernels[i].replace(kernels[i].find(kernel_name), std::string_view(kernel_name).size(),
                              "scan" + std::to_string(i + 1)) +
           "\n";
  return all + kernels.back();
}

}  // namespace ec::detail::mapreduce
