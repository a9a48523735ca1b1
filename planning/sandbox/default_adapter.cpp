#include "planning/sandbox/default_adapter.hpp"

#include <complex>
#include <ec/detail/comparison.hpp>
#include <ec/detail/plain_signature.hpp>
#include <random>

#include "planning/sandbox/numbers.hpp"

namespace ec::detail::planning {
namespace {

using form = plain_type::form;

template <class Visit>
void with_type(const plain_type& type, const Visit& visit) {
  const auto sized = [&]<class... Types>(Types... zeros) {
    ((sizeof(Types) == type.bytes ? visit(zeros) : void()), ...);
  };
  switch (type.kind) {
    case number_kind::boolean: return visit(false);
    case number_kind::signed_integer:
      return sized(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
    case number_kind::unsigned_integer:
      return sized(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
    default:
      with_real_type(type.bytes, [&]<class Real>(Real zero) {
        type.parts == 1 ? visit(zero) : visit(std::complex<Real>());
      });
  }
}

/// Floating-point numbers are from -1 to 1, and integers of any size, except that the product of
/// two signed ones does not overflow.
template <class T>
T random_number(std::mt19937_64& random) {
  if constexpr (complex_number<T>) {
    const auto real = random_number<typename T::value_type>(random);
    return {real, random_number<typename T::value_type>(random)};
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(static_cast<std::int64_t>(random())) * T{0x1p-63};
  } else if constexpr (std::is_same_v<T, bool>) {
    return random() % 2 == 0;
  } else if constexpr (std::is_signed_v<T> && sizeof(T) >= sizeof(int)) {
    return static_cast<T>(static_cast<std::int64_t>(random()) >> (68 - (4 * sizeof(T))));
  } else {
    return static_cast<T>(random());
  }
}

/// An argument, or the result.
class plain_value {
 public:
  explicit plain_value(const plain_type& type) : type_(type) {}

  void draw(std::size_t size, std::mt19937_64& random) {
    // A pointer may be to just one result.
    count_ = !is_array() ? 1 : std::max<std::size_t>(size, is_lone_output() ? 1 : 0);
    if (is_array()) {
      elements_ = std::make_unique_for_overwrite<std::byte[]>((count_ * element_bytes()) + 1);
      type_.point(object_.data(), elements_.get(), count_);
    }
    with_type(type_, [&]<class T>(T /*zero*/) {
      for (T& each : numbers<T>()) each = random_number<T>(random);
      if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        if (type_.is == form::length && std::cmp_greater(size, std::numeric_limits<T>::max()))
          throw std::length_error("the length does not fit its type");
        // It could be a count, a shift or a factor.
        const std::size_t small = 1 + (random() % std::clamp<std::size_t>(size, 1, 7));
        if (!is_array()) numbers<T>()[0] = static_cast<T>(type_.is == form::length ? size : small);
      }
    });
  }

  [[nodiscard]] void* address() { return object_.data(); }

  void describe(call_memory& into) {
    array_ref array{{data(), count_ * element_bytes()}, element_bytes(), type_.bytes};
    for (std::size_t part = 0; part < type_.parts; ++part)
      array.fields.push_back({part * type_.bytes, type_.bytes, type_.kind});
    array.parameter = into.objects.size();
    array.is_writable = type_.is_writable;
    if (is_array()) array.handle = object_;
    into.objects.push_back({object_, true});
    // It owns the elements too.
    if (is_array()) into.arrays.push_back({array.bytes, array.element_bytes, array.alignment});
    into.arrays.push_back(std::move(array));
  }

  void compare_with(const plain_value& expected, const char* name, comparison& into) const {
    with_type(type_, [&]<class T>(T /*zero*/) {
      is_array() ? into.add(name, expected.numbers<T>(), numbers<T>())
                 : into.add(name, expected.numbers<T>()[0], numbers<T>()[0]);
    });
  }

 private:
  [[nodiscard]] bool is_array() const { return type_.point != nullptr; }
  [[nodiscard]] bool is_lone_output() const {
    return type_.is == form::pointer && type_.is_writable;
  }
  [[nodiscard]] std::size_t element_bytes() const { return std::size_t{type_.bytes} * type_.parts; }
  [[nodiscard]] std::byte* data() const { return is_array() ? elements_.get() : object_.data(); }
  template <class T>
  [[nodiscard]] std::span<T> numbers() const {
    return {reinterpret_cast<T*>(data()), count_};
  }

  const plain_type& type_;
  alignas(
      std::max_align_t) mutable std::array<std::byte, sizeof(std::complex<long double>)> object_{};
  std::unique_ptr<std::byte[]> elements_;
  std::size_t count_ = 1;
};

class plain_trial final : public trial {
 public:
  plain_trial(const plain_signature& signature, std::size_t size, std::uint64_t seed)
      : signature_(signature),
        values_(signature.parameters.begin(), signature.parameters.end()),
        result_(signature.result) {
    std::mt19937_64 random(seed);
    for (plain_value& each : values_) {
      each.draw(size, random);
      addresses_.push_back(each.address());
    }
  }

  [[nodiscard]] arguments addresses() const override { return addresses_.data(); }

  [[nodiscard]] bool repeatable() const override {
    return std::ranges::none_of(signature_.parameters, &plain_type::is_writable);
  }

  void describe(call_memory& into) override {
    for (plain_value& each : values_) each.describe(into);
  }

  void run(std::span<const std::unique_ptr<trial>> batch, std::size_t rounds,
           const variant_record& variant, frame& held) const override {
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const auto& each : batch) {
        auto& call = static_cast<plain_trial&>(*each);
        signature_.call(variant, held, call.addresses_.data(), call.result_.address());
      }
    }
  }

  void compare_with(const trial& reference, comparison& into) const override {
    const auto& expected = static_cast<const plain_trial&>(reference);
    for (std::size_t i = 0; i < values_.size(); ++i)
      values_[i].compare_with(expected.values_[i], into.parameters[i], into);
    if (signature_.result.is != form::nothing)
      result_.compare_with(expected.result_, "the result", into);
  }

 private:
  const plain_signature& signature_;
  std::vector<plain_value> values_;
  plain_value result_;
  std::vector<const void*> addresses_;
};

}  // namespace

std::unique_ptr<trial> make_default_inputs(const plain_signature& signature, std::size_t size,
                                           std::uint64_t seed) {
  return std::make_unique<plain_trial>(signature, size, seed);
}

}  // namespace ec::detail::planning
