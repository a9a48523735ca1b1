// Scalar evolution's expressions, in the source's names.
#pragma once

#include "loops/pass/source_loops.hpp"

namespace ec::detail::loops {

class wording {
 public:
  wording(Function& function, analyses& known, const accessor_names& accessors);

  /// Conversions are left out.
  std::string operator()(const SCEV* value) { return phrase_of(value).text; }
  /// With brackets, if a product needs them.
  std::string as_factor(const SCEV* value) { return phrase_of(value).within(binding::product); }

  /// The name of the loop's counter.
  std::string counter_of(const Loop& loop);

 private:
  enum class binding : std::uint8_t { loose, sum, quotient, product, atom };

  struct phrase {
    std::string text;
    binding tightness = binding::atom;

    [[nodiscard]] std::string within(binding outer) const {
      return tightness < outer ? "(" + text + ")" : text;
    }
  };

  phrase phrase_of(const SCEV* value);
  phrase sum(ArrayRef<const SCEV*> terms);
  phrase sequence(const SCEVAddRecExpr& value);
  phrase opaque(Value* value);
  std::string loaded_from(Value* address);

  ScalarEvolution& evolution_;
  DenseMap<const SCEV*, std::string> names_;
  int depth_ = 0;
};

}  // namespace ec::detail::loops
