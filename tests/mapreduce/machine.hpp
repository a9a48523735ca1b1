// Random bodies. A program is a list of steps on registers of many types; which step comes next is
// the same for every element, so one generic function runs any program in any domain.
#pragma once

#include <ec/mapreduce.hpp>

#include "tests/mapreduce/bundles.hpp"

namespace described {
namespace mr = ec::mr;

inline constexpr unsigned kinds_of_step = 35;

// The implicit conversions are a part of what is tested.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"

/// Gives a `sample`'s fields, and whether to keep it. No step has undefined behaviour.
auto run_program(const program& code, const auto& given, auto index) {
  using mr::cast;
  using mr::select;
  auto [f, d, i, u, l, b, s] = given;
  auto keep = b != 7;
  const auto tame = [](auto x) { return select(mr::abs(x) < 3e4F, x, 0); };
  for (const auto& [step, number] : code.steps) {
    const float real = static_cast<float>(number) / 8;
    switch (step) {
      case 0: f = (f * real) + i; break;
      case 1: f -= d / real; break;
      case 2: f = mr::sqrt(mr::abs(f)) - b; break;
      case 3: f = select(keep, -f, mr::floor(f)); break;
      case 4: f = mr::min(f, s) * cast<float>(u); break;
      case 5: d = (d * f) + l; break;
      case 6: d = mr::max(mr::sqrt(mr::abs(d)), u); break;
      case 7: d /= mr::ceil(d) + index; break;
      case 8: i = cast<int>(tame(f)); break;
      case 9: i = ((i & 0x7fff) * s) - number; break;
      case 10: i = select(s == 0, 0, (i >> 1) / (s | (s == 0))) + (i % 7); break;
      case 11: i = ~i ^ cast<int>(l); break;
      case 12: u = (u * 2654435761U) + cast<unsigned>(i); break;
      case 13: u = (u >> (b & 31)) | (u << 3); break;
      case 14: u %= b + 1U; break;
      case 15: l = ((l & 0xffffff) * i) - keep; break;
      case 16: l = cast<long>(tame(d)) + (l / 3); break;
      case 17: l = select(l < i, l >> 5, cast<long>(index * u)); break;
      case 18: b += number; break;
      case 19: b = select(keep, b, cast<std::uint8_t>(l)); break;
      case 20: s = cast<short>(tame(f)) ^ b; break;
      case 21: s = mr::clamp(i, -number, 300); break;
      case 22: keep = f < real || !(d >= 0); break;
      case 23: keep = keep != (u > 1U << 31); break;
      case 24: keep = (l & 3) && b <= 200; break;
      case 25: f = mr::table(code.weights)[(i % 12) - 2] * f; break;
      case 26:
        f = mr::sum(code.weights | mr::filter([&](auto w) { return w < f; }) |
                    mr::map([&](auto w) { return w * real; }));
        break;
      case 27: f = mr::fma(f, real, cast<float>(i)); break;
      case 28: d = mr::fma(d, f, -d * f); break;
      case 29:
        f = mr::sum(mr::indices(i % 5, b % 80) |
                    mr::map([&](auto j) { return tame(f) / (j + 5); }));
        break;
      case 30:
        l = mr::max(mr::indices(u % 4) | mr::filter([&](auto j) { return j != 1U; }) |
                    mr::map([&](auto j) { return l >> j; }));
        break;
      case 31: {
        const auto z = mr::complex(f, real) * mr::conj(mr::complex(d, 2.0)) / mr::complex(1.0, b);
        d = z.real() - mr::abs(z);
        break;
      }
      case 32:
        f += mr::table(code.weights |
                       mr::stencil(2, mr::wrap, [](auto at) { return at(-2) - at(1); }))[b % 9];
        break;
      case 33: f = mr::round(f) + mr::rint(f * real); break;
      default:
        u = mr::argmax(mr::indices(number & 7) | mr::map([&](auto j) { return (u >> j) & 3; }))
                .index;
    }
  }
  return std::pair(std::tuple(f, d, i, u, l, b, s), keep);
}

#pragma GCC diagnostic pop

/// Out of line, where packs are passed between functions of different targets.
[[gnu::noinline]] auto call_program(const program& code, const auto& given, auto index) {
  return run_program(code, given, index);
}

}  // namespace described
