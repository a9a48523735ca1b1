#pragma once

#include <random>

#include "tests/mapreduce/machine.hpp"

namespace described {

/// Its first steps are those from `first` on, so that a few programs between them have every kind.
inline program random_program(unsigned first, std::mt19937_64& random) {
  program made{{}, std::vector<float>(1 + (random() % 9))};
  for (unsigned i = 0; i < 14; ++i) {
    made.steps.emplace_back((i < 7 ? first + i : random()) % kinds_of_step,
                            static_cast<int>(random() % 99) - 49);
  }
  std::ranges::shuffle(made.steps, random);
  for (float& each : made.weights) each = static_cast<float>(random() % 64) - 32;
  return made;
}

}  // namespace described
