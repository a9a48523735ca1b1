// A kind of device written as a user would write one, with a switch for each fault.
#pragma once

#include <atomic>
#include <ec/device_job.hpp>
#include <functional>

namespace mock {

enum class step : std::uint8_t { none, enter, allocate, upload, launch, kernel, download };

struct demands {
  int min_version = 0;
};

class board : public ec::device {
 public:
  board(ec::device_description description, int its_version)
      : device(std::move(description)), version(its_version) {}

  std::string shortcoming(const ec::device_need& wanted) override;
  std::optional<std::size_t> free_memory() override { return memory - allocated_bytes(); }
  bool is_busy_elsewhere() override { return has_other_user; }
  std::intptr_t enter() override;
  void leave(std::intptr_t entered) noexcept override;
  void prepare(const ec::device_need& wanted, std::string_view source_file) override;
  void* allocate(std::size_t bytes, int bank) override;
  void deallocate(void* block) noexcept override;
  void upload(void* block, std::size_t offset, const void* from, std::size_t bytes) override;
  void download(void* block, std::size_t offset, void* to, std::size_t bytes) override;

  /// Runs `kernel` on the host, with a span for each piece of device memory. With `step::kernel`
  /// it runs, and then the device fails.
  template <class Kernel, class... Arguments>
  void run(const Kernel& kernel, Arguments&&... arguments) {
    job running(*this);
    const auto staged = running.stage(arguments...);
    trip(step::launch, ec::fault::launch);
    running.launched();
    std::apply([&](const auto&... each) { kernel(for_kernel(each)...); }, staged);
    trip(step::kernel, ec::fault::launch);
    running.commit();
  }

  const int version;
  std::atomic<bool> has_other_user{false};
  std::atomic<std::size_t> memory{std::size_t{1} << 20};
  /// Fails at this step, once `grace` of them have passed.
  std::atomic<step> failing{step::none};
  std::atomic<int> grace{0};
  std::atomic<int> inside{0};
  std::function<void(std::string_view)> on_prepare;

  /// Frees all that no job is using.
  void empty() {
    while (free_idle_blocks()) continue;
  }
  using device::allocated_bytes;

 private:
  struct job : ec::device_job {
    using device_job::device_job, device_job::launched, device_job::stage;
  };

  template <class T>
  static T for_kernel(const T& value) {
    return value;
  }
  template <class T>
  static std::span<T> for_kernel(const ec::device_span<T>& memory) {
    return {memory.data(), memory.size};
  }

  void trip(step at, ec::fault blame);
};

/// "mock:0" is version 1, and on the PCI bus of the second package in machine.xml. "mock:1" is
/// version 2, and says that it is near cores 0 and 1.
board& unit(std::size_t index);
ec::device_need clause(std::size_t memory = 0, int min_version = 0);

/// A kind whose discovery fails, and how often that was tried.
ec::device_need absent();
extern std::atomic<int> absent_probes;

/// Uploads, downloads, and the ints in each, that `action` makes.
template <class Action>
std::vector<std::uint64_t> moved_by(const Action& action) {
  const ec::transfer_count before = ec::transfers();
  action();
  const ec::transfer_count made = ec::transfers() - before;
  return {made.uploads, made.downloads, made.bytes_uploaded / sizeof(int),
          made.bytes_downloaded / sizeof(int)};
}

/// Leaves only mock:0 in service, in good health.
struct fresh {
  fresh();
};

}  // namespace mock
