#include "tests/devices/mock.hpp"

#include <cstdlib>
#include <ec/resources.hpp>
#include <stdexcept>

namespace mock {
namespace {

struct board_kind : ec::device_kind {
  board_kind() : device_kind("mock") {}

  std::vector<std::unique_ptr<ec::device>> discover() override {
    std::vector<std::unique_ptr<ec::device>> found;
    found.push_back(std::make_unique<board>(
        ec::device_description{.model = "Mock", .pci_address = "0000:80:01.0", .alignment = 16},
        1));
    found.push_back(std::make_unique<board>(
        ec::device_description{.model = "Mock II", .nearby_cores = {0, 1}}, 2));
    return found;
  }
} boards;

struct absent_kind : ec::device_kind {
  absent_kind() : device_kind("absent") {}

  std::vector<std::unique_ptr<ec::device>> discover() override {
    ++absent_probes;
    throw std::runtime_error("the cable is out");
  }
} absents;

}  // namespace

std::atomic<int> absent_probes{0};

board& unit(std::size_t index) { return static_cast<board&>(*boards.devices().at(index)); }
ec::device_need clause(std::size_t memory, int min_version) {
  return boards.need(memory, demands{min_version});
}
ec::device_need absent() { return absents.need(); }

fresh::fresh() {
  for (const std::size_t index : {0UL, 1UL}) {
    unit(index).failing = step::none;
    unit(index).grace = 0;
    unit(index).has_other_user = false;
    unit(index).memory = std::size_t{1} << 20;
    ec::set_in_service(unit(index).name(), index == 0);
  }
  ec::define_resource("mock", 1);
}

void board::trip(step at, ec::fault blame) {
  if (failing == at && grace-- <= 0) fail(blame, "injected fault");
}

std::string board::shortcoming(const ec::device_need& wanted) {
  return wanted.demands<demands>().min_version > version ? "it is too old" : "";
}

std::intptr_t board::enter() {
  trip(step::enter, ec::fault::launch);
  return ++inside;
}

void board::leave(std::intptr_t /*entered*/) noexcept { --inside; }

void board::prepare(const ec::device_need& /*wanted*/, std::string_view source_file) {
  if (on_prepare) on_prepare(source_file);
}

void* board::allocate(std::size_t bytes, int /*bank*/) {
  trip(step::allocate, ec::fault::memory);
  if (allocated_bytes() + bytes > memory) fail(ec::fault::memory, "out of memory");
  return std::memset(std::malloc(bytes), 0xee, bytes);
}

void board::deallocate(void* block) noexcept { std::free(block); }

void board::upload(void* block, std::size_t offset, const void* from, std::size_t bytes) {
  trip(step::upload, ec::fault::transfer);
  std::memcpy(static_cast<char*>(block) + offset, from, bytes);
}

void board::download(void* block, std::size_t offset, void* to, std::size_t bytes) {
  std::memset(to, 0xdd, bytes);  // A read that fails has left its mark.
  trip(step::download, ec::fault::transfer);
  std::memcpy(to, static_cast<char*>(block) + offset, bytes);
}

}  // namespace mock
