// Precompiled, for the tools.
#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "pch/standard.hpp"
