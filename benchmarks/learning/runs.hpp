// What one fresh process measures. Each gives one number.
#pragma once

#include <span>
#include <string>

/// `words` are the name of a run, and its arguments.
double measure(std::span<const std::string> words);
