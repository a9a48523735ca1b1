#include <ec/detail/mapreduce/checks.hpp>
#include <functional>
#include <stdexcept>
#include <string>

namespace ec::detail::mapreduce {

void refuse(const char* text) { throw std::invalid_argument(std::string("ec::mr: ") + text); }

void sizes_differ(const char* text, std::size_t a, std::size_t b) {
  std::string message = text;
  for (const std::size_t size : {a, b})
    message.replace(message.find("{}"), 2, std::to_string(size));
  refuse(message.c_str());
}

void bad_key(std::size_t element, std::size_t key, bool is_signed, std::size_t keys) {
  throw std::out_of_range(
      "ec::mr: element " + std::to_string(element) + " has the key " +
      (is_signed ? std::to_string(static_cast<std::ptrdiff_t>(key)) : std::to_string(key)) +
      ", but reduce_by_key has " + std::to_string(keys) + " keys");
}

bool is_in_place(const region& in, const region& out) {
  const auto starts_before_end = [](std::span<const std::byte> one,
                                    std::span<const std::byte> other) {
    return !one.empty() && std::less()(one.data(), other.data() + other.size());
  };
  if (!starts_before_end(in.bytes, out.bytes) || !starts_before_end(out.bytes, in.bytes))
    return false;
  if (in.bytes.data() == out.bytes.data() && in.element_size == out.element_size &&
      in.element_size != 0 && in.gap == out.gap && in.bytes.size() == out.bytes.size())
    return true;
  refuse(
      "a destination of store overlaps a source, and they are not the same span, or a stencil "
      "reads it");
}

}  // namespace ec::detail::mapreduce
