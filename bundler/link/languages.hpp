// Joining C and C++. They spell one type differently, or even have two types for one, as with
// complex numbers. So a variant is compared with its bundle as its own language sees that, and then
// takes the types of the output's.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

void join_languages(program& read, bool is_output_c);

}  // namespace ec::bundler
