// The annotations, and EC_API.
#pragma once

#include <ec/annotations.h>

#include <ec/detail/api.hpp>
