#include "resources/devices/transaction.hpp"

#include <algorithm>
#include <stdexcept>

#include "resources/devices/pending.hpp"
#include "resources/devices/poison.hpp"
#include "resources/devices/stand_ins.hpp"
#include "resources/devices/state.hpp"
#include "resources/devices/transfers.hpp"

namespace ec::detail {
namespace {

thread_local transaction* innermost = nullptr;

/// Host memory in which results wait for the commit. One area is kept between jobs, because fresh
/// pages would cost more than the copy.
class staging_area : immovable {
 public:
  explicit staging_area(std::size_t bytes) {
    if (bytes == 0) return;
    area_.reset(spare.exchange(nullptr));
    if (area_ == nullptr || area_->bytes < bytes) {
      area_ =
          std::make_unique<area>(area{bytes, std::make_unique_for_overwrite<std::byte[]>(bytes)});
    }
  }
  ~staging_area() {
    constexpr std::size_t most_kept = std::size_t{64} << 20;
    if (area_ != nullptr && area_->bytes <= most_kept) area_.reset(spare.exchange(area_.release()));
  }

  [[nodiscard]] std::byte* at(std::size_t offset) const { return area_->memory.get() + offset; }

 private:
  struct area {
    std::size_t bytes;
    std::unique_ptr<std::byte[]> memory;
  };
  static inline std::atomic<area*> spare{nullptr};
  std::unique_ptr<area> area_;
};

bool overlap(const memory_request& a, const memory_request& b) {
  if (a.buffer.state != b.buffer.state) return false;
  const auto start = [](const memory_request& r) {
    return r.buffer.state != nullptr ? r.buffer.offset : reinterpret_cast<std::uintptr_t>(r.host);
  };
  return start(a) < start(b) + b.bytes && start(b) < start(a) + a.bytes;
}

}  // namespace

transaction::suspension::suspension() : suspended_(std::exchange(innermost, nullptr)) {}
transaction::suspension::~suspension() { innermost = suspended_; }

transaction::transaction(device& target)
    : target_(target), frame_(current_frame), outer_(std::exchange(innermost, this)) {
  pieces_.reserve(4);
}

transaction::~transaction() {
  if (open_) undo();
  for (const piece& each : pieces_) {
    if (each.mapped != nullptr) target_.unmap_result(each.temporary.handle, each.mapped);
    if (each.temporary.handle != nullptr) target_.state().blocks.give(each.temporary);
  }
  // Usually the first, but jobs need not end in the order in which they began.
  transaction** link = &innermost;
  while (*link != nullptr && *link != this) link = &(*link)->outer_;
  if (*link != nullptr) *link = outer_;
}

void transaction::require_open() const {
  if (!open_) throw std::logic_error("ec::device_job: it has been committed, or has failed");
}

device_span<std::byte> transaction::place(const memory_request& given, int bank) {
  require_open();
  if (given.bytes == 0) return {};
  const memory_request request = stand_ins::apply_to(given);
  if (request.buffer.state != nullptr) await_tasks(request.buffer, request.use);
  piece& added = pieces_.emplace_back(piece{request, bank});
  const bool has_data = request.use != access::out;
  if (const residence there{request.buffer, &target_, bank};
      added.in_buffer() && there.is_worth_placing()) {
    return {there.place(has_data, added.pin), request.buffer.offset, request.bytes};
  }
  // Any other slice goes by way of the host, like a span.
  const void* from =
      added.in_buffer() && has_data ? memory_on_host(request.buffer, access::in) : request.host;
  added.temporary = target_.state().blocks.take(request.bytes, bank);
  if (has_data && from != nullptr) {
    upload(target_, added.temporary.handle, 0, from, request.bytes);
    is_uploading_ = true;
  } else {
    poison_block(target_, added.temporary.handle, 0, request.bytes);
  }
  return {added.temporary.handle, 0, request.bytes};
}

void transaction::finish_uploads() {
  if (std::exchange(is_uploading_, false)) target_.drain();
}

bool transaction::holds_input(const piece& written) const {
  return std::ranges::any_of(pieces_, [&](const piece& other) {
    return other.request.use != access::out && overlap(written.request, other.request);
  });
}

void transaction::commit(function_ref<void(bool)> confirm) {
  require_open();
  // A pure output is read straight into place: if that fails, the next variant overwrites it.
  const auto goes_aside = [&](const piece& each) { return each.in_buffer() || holds_input(each); };
  const auto comes_back = [](const piece& each) {
    return each.is_written() && !each.is_resident();
  };
  std::size_t aside = 0;
  for (piece& each : pieces_) {
    if (!comes_back(each) || !goes_aside(each)) continue;
    each.mapped = map_result(target_, each.temporary.handle, each.request.bytes);
    if (each.mapped == nullptr) each.staged_at = std::exchange(aside, aside + each.request.bytes);
  }
  const staging_area staging(aside);
  for (const piece& each : pieces_) {
    if (!comes_back(each) || each.mapped != nullptr) continue;
    download(target_, each.temporary.handle, 0,
             goes_aside(each) ? staging.at(each.staged_at) : each.request.host, each.request.bytes);
  }
  confirm(std::ranges::any_of(pieces_, comes_back));

  // Nothing can fail from here on.
  open_ = false;
  bool changed_input = false;
  for (const piece& each : pieces_) {
    if (!each.is_written()) continue;
    changed_input = changed_input || holds_input(each);
    if (each.is_resident()) {
      residence{each.request.buffer, &target_, each.bank}.written();
    } else if (goes_aside(each)) {
      void* to =
          each.in_buffer() ? memory_on_host(each.request.buffer, access::out) : each.request.host;
      std::memcpy(to, each.mapped != nullptr ? each.mapped : staging.at(each.staged_at),
                  each.request.bytes);
    }
  }
  if (changed_input) for_each_use(frame_, [](device_use& use) { use.changed_arguments = true; });
}

void transaction::undo() noexcept {
  open_ = false;
  try {
    // An upload may still be reading the caller's memory, and a kernel writing to our blocks.
    const suspension already_undoing;
    if (!pieces_.empty()) target_.drain();
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device has recorded it.
  }
  for (const piece& each : std::span(pieces_).first(launched_)) {
    if (each.is_resident() && each.is_written()) {
      residence{each.request.buffer, &target_, each.bank}.spoiled(holds_input(each));
    }
  }
}

bool transaction::abandon_all_on(const device& failed) {
  bool intact = true;
  // A caller's job is not a nested call's to undo.
  for (transaction* job = innermost; job != nullptr && job->frame_ == current_frame;
       job = job->outer_) {
    if (&job->target_ != &failed || !job->open_) continue;
    job->undo();
    for (const piece& each : job->pieces_) {
      if (each.in_buffer() && each.request.use != access::out)
        intact = rescue(each.request.buffer) && intact;
    }
  }
  return intact;
}

}  // namespace ec::detail

namespace ec {

device_job::device_job(device& target)
    : transaction_(std::make_unique<detail::transaction>(target)) {}
device_job::~device_job() = default;

void device_job::commit() {
  transaction_->commit([&](bool drained) { confirm(drained); });
}

void device_job::finish_uploads() { transaction_->finish_uploads(); }
void device_job::launched() { transaction_->launched(); }
int device_job::bank_of(std::size_t /*argument*/) { return 0; }
void device_job::confirm(bool drained) {
  if (!drained) transaction_->target().drain();
}

device_span<std::byte> device_job::place_bytes(const detail::memory_request& request,
                                               std::size_t index) {
  return transaction_->place(request, bank_of(index));
}

}  // namespace ec
