// Bundles that are members. Each variant says which it is.
#pragma once

#include <concepts>
#include <ec/context.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace forms {

class named {
 protected:
  [[nodiscard]] bool is_special() const { return name_ == "special"; }
  std::string name_;
};

class filter final : named {
 public:
  using values = std::span<float>;

  explicit filter(int taps, std::string name = "") : taps_(taps) { name_ = std::move(name); }

  EC_BUNDLE
  EC_METRIC(v.size() * static_cast<std::size_t>(taps_))
  std::string run(values v) const;
  EC_BUNDLE
  std::string run(values v);
  EC_BUNDLE
  std::string operator()(int n) const noexcept;
  EC_BUNDLE
  std::string take(std::unique_ptr<int> with) &&;
  EC_BUNDLE
  std::string take(std::unique_ptr<int> with) const&;
  EC_BUNDLE
  static std::string make(int taps);

  template <class T>
  EC_BUNDLE
  EC_INSTANCES(apply<float>) std::string apply(T value) const;

  [[nodiscard]] std::string privately() const { return hidden(); }
  [[nodiscard]] int taps() const { return taps_; }

 private:
  enum class mode : bool { plain, fast };
  static constexpr int most = 9;

  EC_VARIANT(run)
  EC_REQUIRES(taps_ == 3, !v.empty())
  std::string run_three(values v) const;
  EC_VARIANT(run)
  EC_RANK(1)
  EC_REQUIRES(is_special(), this->mode_ == mode::plain)
  std::string run_special(values v) const;
  EC_VARIANT(run)
  EC_RANK(2)
  EC_REQUIRES(taps_ > most, ec::cores(2))
  std::string run_threads(ec::context& ctx, values v) const;
  EC_VARIANT(run)
  std::string run_any(values v) const;
  EC_VARIANT(run)
  std::string run_changing(values /*v*/) { return "changing " + std::to_string(++taps_); }

  EC_VARIANT(operator())
  [[nodiscard]] std::string call(int n) const { return name_ + std::to_string(n); }

  EC_VARIANT(take)
  std::string take_moving(std::unique_ptr<int> with) && {
    return std::move(name_) + " moved " + std::to_string(*with);
  }
  EC_VARIANT(take)
  std::string take_copying(std::unique_ptr<int> /*with*/) const& { return name_ + " copied"; }

  EC_VARIANT(make)
  EC_REQUIRES(taps <= most)
  static std::string make_small([[maybe_unused]] int taps) { return "small"; }
  EC_VARIANT(make)
  static std::string make_any(int /*taps*/) { return "any"; }

  template <class T>
  EC_VARIANT(apply)
  EC_REQUIRES(taps_ == sizeof(T))
  std::string apply_fitting(T /*value*/) const { return name_ + "fitting"; }
  template <class T>
  EC_VARIANT(apply)
  std::string apply_any(T /*value*/) const { return name_ + "any"; }

  EC_BUNDLE
  std::string hidden() const;
  EC_VARIANT(hidden)
  [[nodiscard]] std::string hidden_only() const { return name_ + "hidden"; }

  int taps_;
  mode mode_ : 1 = mode::plain;
};

class shape {
 public:
  virtual ~shape() = default;
  EC_BUNDLE
  virtual std::string draw(int size) const;

 private:
  EC_VARIANT(draw)
  std::string draw_shape(int size) const;
};

class circle : public shape {
 public:
  EC_BUNDLE
  std::string draw(int size) const override;

 private:
  EC_VARIANT(draw)
  std::string draw_circle(int size) const;
};

template <std::semiregular T, std::size_t Size = 4>
class window {
 public:
  using value_type = T;

  explicit window(T limit) : limit_(limit) {}

  EC_BUNDLE
  EC_METRIC(v.size())
  EC_INSTANCES(window<float>, window<int, 2>::scan)
  std::string scan(std::span<const value_type> v) const;

  template <class F>
  EC_BUNDLE
  value_type fold(F f) const;

 private:
  EC_VARIANT(scan)
  EC_REQUIRES(v.size() == Size, v[0] < limit_)
  [[nodiscard]] std::string scan_whole([[maybe_unused]] std::span<const T> v) const {
    return "whole";
  }

  EC_VARIANT(scan)
  EC_RANK(1)
  EC_REQUIRES(sizeof(value_type) == 4, v.size() == 1)
  [[nodiscard]] std::string scan_real([[maybe_unused]] std::span<const T> v) const
    requires std::floating_point<T>
  {
    return "real";
  }

  EC_VARIANT(scan)
  EC_TARGETS(x86_64_v2) [[nodiscard]] std::string scan_any(std::span<const T> v) const;

  template <class F>
  EC_VARIANT(fold)
  EC_TARGETS() T fold_once(F f) const { return f(limit_); }

  T limit_;
};

template <std::semiregular T, std::size_t Size>
std::string window<T, Size>::scan_any(std::span<const T> /*v*/) const {
  return "any";
}

}  // namespace forms
