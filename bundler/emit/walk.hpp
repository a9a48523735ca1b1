// A bundle's body that needs no table: a chain of `if`s in the bundle's own terms, so that it can
// stand in a template. The compiler then decides which variants fit each instance.
#pragma once

#include <functional>

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// What differs between the full runtime and a standalone file.
struct dialect {
  /// Before the result of a function, or after the name of an alias.
  std::string unused;
  std::string always_inline;
  /// A function like `ec::detail::order_walk`, what goes before each name that it is given, and a
  /// format for an acquiring load.
  std::string order;
  std::string name_prefix;
  std::string load;
  /// It cannot throw `ec::no_variant`.
  bool must_not_fail;
  std::function<std::string(const clause&, const surroundings&)> code;
  std::function<std::vector<std::string>(const surroundings&)> declarations;
};

class walk_writer {
 public:
  walk_writer(const bundle& of, const dialect& speaking, writer& out);

  /// At namespace scope, ahead of the definition: the variants that no header declares.
  void declare_variants() const;

  /// The names that the two below need, after the bundle's `class_name` and `object_name`.
  void write_fits() const;

  /// Calls, with no test of the CPU, each variant that the flags imply, if those imply the best.
  void write_direct() const;

  /// Settles every call.
  void write_walk() const;

 private:
  void write_attempt(std::size_t index, std::vector<std::string> tests, bool tests_input) const;
  void write_fallback() const;
  [[nodiscard]] std::string fit_of(const variant& each) const;
  [[nodiscard]] std::string callee_of(const variant& each) const;
  [[nodiscard]] std::string call_of(const variant& each, bool is_clone) const;
  [[nodiscard]] std::vector<std::string> clauses_of(const variant& each, bool leasing) const;
  void open_block(std::size_t index) const;

  const bundle& of_;
  const function& declared_;
  const dialect& dialect_;
  writer& out_;
  std::vector<const variant*> variants_;
};

/// Each argument of a function within its body, as it was given: "static_cast<decltype(a)&&>(a)".
std::string forwarded(std::span<const parameter> parameters);

}  // namespace ec::bundler
