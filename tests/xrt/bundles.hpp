#pragma once

#include <ec/context.hpp>
#include <functional>

/// Runs `inside` holding a card that has this kernel. False if there is none, or if it declined.
EC_BUNDLE
bool on_card(std::string_view kernel, const std::function<void(ec::context&)>& inside);
