// All that a file needs to declare bundles and variants. Every caller of a bundle includes this
// header, so it keeps clear of <string>, <vector> and <atomic>.
#pragma once

#include <ec/annotations.hpp>
#include <ec/cpu.hpp>
#include <ec/errors.hpp>
#include <ec/needs.hpp>
#include <ec/setting.hpp>

namespace ec {
class context;  // <ec/context.hpp>
}
