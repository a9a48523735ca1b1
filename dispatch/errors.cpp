#include <atomic>
#include <ec/detail/planning.hpp>
#include <ec/errors.hpp>
#include <string>
#include <utility>

namespace ec {

/// Shared between copies, because copying an exception must not throw.
struct error::shared_text {
  std::string message;
  std::atomic<std::size_t> owners{1};
};

error::error(std::string_view message) : text_(new shared_text{std::string(message)}) {}

error::error(const error& other) noexcept : std::exception(other), text_(other.text_) {
  text_->owners.fetch_add(1, std::memory_order_relaxed);
}

error& error::operator=(const error& other) noexcept {
  error copy(other);
  std::swap(text_, copy.text_);
  return *this;
}

error::~error() {
  if (text_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete text_;
}

const char* error::what() const noexcept { return text_->message.c_str(); }

void detail::refuse_unlinked() { throw error("it is declared, but not linked"); }

}  // namespace ec
