#include "benchmarks/planning/kernels.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_set>

namespace kernels {
namespace {

words random_words(std::size_t n, std::mt19937_64& random) {
  words v(n);
  for (word& each : v) each = static_cast<word>(random());
  return v;
}

word crc_of_byte(word crc) {
  for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320U);
  return crc;
}

/// Made anew in each call, as a fixed cost that only enough data repays.
template <std::size_t Slices>
std::array<std::array<word, 256>, Slices> crc_tables() {
  std::array<std::array<word, 256>, Slices> tables{};
  for (word i = 0; i < 256; ++i) tables[0][i] = crc_of_byte(i);
  for (std::size_t slice = 1; slice < Slices; ++slice) {
    for (std::size_t i = 0; i < 256; ++i) {
      tables[slice][i] = (tables[slice - 1][i] >> 8) ^ tables[0][tables[slice - 1][i] & 255];
    }
  }
  return tables;
}

}  // namespace

EC_VARIANT(order)
void order_insertion(std::span<word> v) {
  for (std::size_t i = 1; i < v.size(); ++i) {
    const word key = v[i];
    std::size_t at = i;
    for (; at > 0 && v[at - 1] > key; --at) v[at] = v[at - 1];
    v[at] = key;
  }
}

EC_VARIANT(order)
void order_heap(std::span<word> v) {
  std::make_heap(v.begin(), v.end());
  std::sort_heap(v.begin(), v.end());
}

EC_VARIANT(order)
EC_REFERENCE
void order_intro(std::span<word> v) { std::sort(v.begin(), v.end()); }

EC_VARIANT(order)
void order_radix(std::span<word> v) {
  words other(v.size());
  std::span<word> to = other;
  for (unsigned shift = 0; shift < 32; shift += 8, std::swap(v, to)) {
    std::array<std::size_t, 256> starts{};
    for (const word each : v) ++starts[(each >> shift) & 255];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const word each : v) to[starts[(each >> shift) & 255]++] = each;
  }
}

EC_VARIANT(order)
EC_REQUIRES(v.size() >= 2)
void order_merge(std::span<word> v) {
  const std::size_t half = v.size() / 2;
  order(v.first(half));
  order(v.subspan(half));
  std::ranges::inplace_merge(v, v.subspan(half).begin());
}

EC_VARIANT(distinct)
std::size_t distinct_pairs(std::span<const word> v) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < v.size(); ++i) {
    word repeats = 0;
    for (const word earlier : v.first(i)) repeats |= word{earlier == v[i]};
    count += 1 - repeats;
  }
  return count;
}

EC_VARIANT(distinct)
std::size_t distinct_sorted(std::span<const word> v) {
  words copy(v.begin(), v.end());
  std::sort(copy.begin(), copy.end());
  return static_cast<std::size_t>(std::unique(copy.begin(), copy.end()) - copy.begin());
}

EC_VARIANT(distinct)
std::size_t distinct_hashed(std::span<const word> v) {
  return std::unordered_set<word>(v.begin(), v.end(), v.size()).size();
}

EC_VARIANT(product)
words product_school(std::span<const word> a, std::span<const word> b) {
  words c(2 * a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) c[i + j] += a[i] * b[j];
  }
  return c;
}

EC_VARIANT(product)
EC_REQUIRES(a.size() >= 2)
words product_karatsuba(std::span<const word> a, std::span<const word> b) {
  const std::size_t half = (a.size() + 1) / 2;
  const auto folded = [&](std::span<const word> whole) {
    words sum(whole.begin(), whole.subspan(half).begin());
    for (std::size_t i = half; i < whole.size(); ++i) sum[i - half] += whole[i];
    return sum;
  };
  const words low = product(a.first(half), b.first(half));
  const words high = product(a.subspan(half), b.subspan(half));
  const words both = product(folded(a), folded(b));
  words c(4 * half);
  for (std::size_t i = 0; i < low.size(); ++i) c[i] += low[i], c[half + i] += both[i] - low[i];
  for (std::size_t i = 0; i < high.size(); ++i)
    c[(2 * half) + i] += high[i], c[half + i] -= high[i];
  c.resize(2 * a.size());
  return c;
}

EC_VARIANT(matmul)
words matmul_dots(std::size_t n, std::span<const word> a, std::span<const word> b) {
  words columns(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) columns[(j * n) + i] = b[(i * n) + j];
  }
  words c(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const auto row = a.subspan(i * n, n);
      c[(i * n) + j] = std::inner_product(row.begin(), row.end(), &columns[j * n], word{0});
    }
  }
  return c;
}

EC_VARIANT(matmul)
words matmul_rows(std::size_t n, std::span<const word> a, std::span<const word> b) {
  words c(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t k = 0; k < n; ++k) {
      const word scale = a[(i * n) + k];
      for (std::size_t j = 0; j < n; ++j) c[(i * n) + j] += scale * b[(k * n) + j];
    }
  }
  return c;
}

EC_VARIANT(checksum)
word checksum_bits(std::span<const word> v) {
  word crc = 0;
  for (const word each : v) crc = crc_of_byte(crc_of_byte(crc_of_byte(crc_of_byte(crc ^ each))));
  return crc;
}

EC_VARIANT(checksum)
word checksum_bytes(std::span<const word> v) {
  const auto tables = crc_tables<1>();
  word crc = 0;
  for (const word each : v) {
    crc ^= each;
    for (int byte = 0; byte < 4; ++byte) crc = (crc >> 8) ^ tables[0][crc & 255];
  }
  return crc;
}

EC_VARIANT(checksum)
word checksum_sliced(std::span<const word> v) {
  const auto tables = crc_tables<4>();
  word crc = 0;
  for (const word each : v) {
    crc ^= each;
    crc = tables[3][crc & 255] ^ tables[2][(crc >> 8) & 255] ^ tables[1][(crc >> 16) & 255] ^
          tables[0][crc >> 24];
  }
  return crc;
}

EC_ADAPTER(order)
std::tuple<words> order_inputs(std::size_t n, std::mt19937_64& random) {
  return random_words(n, random);
}

EC_ADAPTER(distinct)
std::tuple<words> distinct_inputs(std::size_t n, std::mt19937_64& random) {
  words v = random_words(n, random);
  for (word& each : v) each %= static_cast<word>(2 * n);
  return v;
}

EC_ADAPTER(product)
std::tuple<words, words> product_inputs(std::size_t n, std::mt19937_64& random) {
  return {random_words(n, random), random_words(n, random)};
}

EC_ADAPTER(matmul)
std::tuple<std::size_t, words, words> matmul_inputs(std::size_t n, std::mt19937_64& random) {
  return {n, random_words(n * n, random), random_words(n * n, random)};
}

EC_ADAPTER(checksum)
std::tuple<words> checksum_inputs(std::size_t n, std::mt19937_64& random) {
  return random_words(n, random);
}

}  // namespace kernels
