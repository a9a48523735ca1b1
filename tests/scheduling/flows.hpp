// Bundles for the tests of dependencies.
#pragma once

#include <cstdint>
#include <ec/buffer.hpp>
#include <ec/context.hpp>
#include <ec/lib/views.hpp>
#include <functional>
#include <vector>

namespace flows {

using number = std::uint64_t;
using action = std::function<void()>;

/// Each mixes its salt and all that it reads into all that it writes, so that no two commute.
EC_BUNDLE
void mix_spans(number salt, std::span<const number> in, std::span<number> out);
EC_BUNDLE
void mix_blocks(number salt, ec::lib::matrix_view<const number> in,
                ec::lib::image_view<number> out);
EC_BUNDLE
void mix_pointers(number salt, const number* in, number* out);
/// It resizes `out` as well.
EC_BUNDLE
void mix_vectors(number salt, const std::vector<number>& in, std::vector<number>& out);
EC_BUNDLE
void mix_rows(number salt, std::vector<std::vector<number>>& rows);
EC_BUNDLE
void add(std::span<const number> in, number& total);

EC_BUNDLE
void reading(const int& value, const action& then);
EC_BUNDLE
void writing(int& value, const action& then);
EC_BUNDLE
void filling(ec::buffer_view<int> data, const action& then);

/// On every core that it can have, if that is `least`.
EC_BUNDLE
void on_cores(std::size_t least, const action& each);

}  // namespace flows
