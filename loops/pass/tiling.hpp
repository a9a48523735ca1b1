// A clone whose loops Polly has interchanged and tiled. Each value is still made by the same
// operations in the same order.
#pragma once

#include "loops/pass/nest.hpp"

namespace llvm {
class PassBuilder;
}

namespace ec::detail::loops {

/// Whether an innermost loop goes across an array's rows, while an outer one goes along them.
/// Other nests seldom gain, and Polly would slow their compilation.
bool goes_against_the_grain(const access_pattern& touched);

/// Strides, remainders and narrow indices become divisions in Polly's constraints. Its numbers can
/// then grow until a compilation takes hours, whatever limit it has on its steps.
bool is_plain_enough_to_tile(const nest_analysis& nest);

class tiler {
 public:
  /// It does nothing if this clang has no Polly, or is running that on everything.
  explicit tiler(PassBuilder& builder);

  /// Null if Polly leaves it as it is, or spoils it.
  Function* tiled_copy(Function& clone, FunctionAnalysisManager& manager);

 private:
  std::optional<FunctionPassManager> passes_;
  FunctionPassManager cleanup_;
};

}  // namespace ec::detail::loops
