#include <cub/device/device_radix_sort.cuh>
#include <ec/cuda.hpp>
#include <span>

namespace ec::lib::detail {

template <class Key>
void cub_sort(cuda_device& device, std::span<Key> keys) {
  const int n = static_cast<int>(keys.size());
  cub::DoubleBuffer<Key> banks;
  std::size_t bytes = 0;
  device.check(cub::DeviceRadixSort::SortKeys(nullptr, bytes, banks, n), "sizing CUB's sort");

  cuda_job job(device);
  const auto [there, spare, work] =
      job.map(keys, ec::scratch<Key>(keys.size()), ec::scratch<std::byte>(bytes));
  banks = {there.data(), spare.data()};
  device.check(cub::DeviceRadixSort::SortKeys(work.data(), bytes, banks, n, 0, int{8 * sizeof(Key)},
                                              device.stream()),
               "CUB's sort");
  if (banks.Current() != there.data()) {
    device.check(cudaMemcpyAsync(there.data(), banks.Current(), keys.size_bytes(),
                                 cudaMemcpyDeviceToDevice, device.stream()),
                 "copying the sorted keys");
  }
  job.commit();
}

template void cub_sort(cuda_device&, std::span<std::int32_t>);
template void cub_sort(cuda_device&, std::span<std::int64_t>);

}  // namespace ec::lib::detail
