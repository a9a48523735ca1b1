#include "bundler/standalone/walks.hpp"

#include <ec/detail/walk.hpp>

#include "bundler/emit/definitions.hpp"
#include "bundler/standalone/expressions.hpp"

namespace ec::bundler {
namespace {

/// Calls `take` with each word of C, and with what lies between them.
template <class Take>
void for_each_piece(std::string_view text, const Take& take) {
  while (!text.empty()) {
    const bool is_word = is_word_character(text.front());
    const auto* end =
        std::ranges::find_if(text, [&](char c) { return is_word_character(c) != is_word; });
    take(std::string_view(text.begin(), end));
    text = {end, text.end()};
  }
}

}  // namespace

const std::string_view walk_support = R"(
#include <type_traits>

#if defined(__GNUC__) || defined(__clang__)
#define EC_ALWAYS_INLINE __attribute__((__always_inline__))
#define EC_ACQUIRE(x) __atomic_load_n(&(x), __ATOMIC_ACQUIRE)
#define EC_RELEASE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELEASE)
#else
#define EC_ALWAYS_INLINE __forceinline
#define EC_ACQUIRE(x) static_cast<volatile unsigned long long &>(x)
#define EC_RELEASE(x, value) (EC_ACQUIRE(x) = (value))
#endif

/* Fills `route` with sets of the variants in `can_run`, to be tried in turn. Returns the first. */
EC_HELPER unsigned long long ec_order_walk(unsigned long long *route, const char *const *names, unsigned count, unsigned long long can_run) {
  const ec_lists lists = ec_read_lists();
  ec_standing all[63];
  unsigned long long sets[64] = {0};
  unsigned i, turn = 0, last = 0;
  for (i = 0; i < count; ++i) ec_rank(&lists, all + i, names[i], (can_run >> i & 1) != 0);
  while ((i = ec_next(all, count, NULL, &turn)) < count) {
    if (sets[last] >> i != 0) ++last;
    sets[last] |= 1ULL << i;
  }
  sets[0] |= 1ULL << 63;
  for (i = last + 1; i-- > 0;) EC_RELEASE(route[i], sets[i]);
  return sets[0];
}
)";

void write_walk(const bundle& of, dispatcher_context& context, writer& out) {
  if (of.variants.size() > detail::most_walked) {
    throw fatal_error(fmt::format("bundle '{}' has {} variants, and here the limit is {}",
                                  of.declared.name, of.variants.size(), detail::most_walked));
  }
  write_walking_definition(of,
                           {.unused = "EC_UNUSED",
                            .always_inline = "EC_ALWAYS_INLINE",
                            .order = "::ec_order_walk",
                            .name_prefix = "::",
                            .load = "EC_ACQUIRE({})",
                            .must_not_fail = true,
                            .code =
                                [&](const clause& part, const surroundings& around) {
                                  return plain_code(part, around, context.family, context.used);
                                },
                            .declarations = plain_declarations},
                           out);
}

std::string with_own_names(std::string_view text, std::string_view support,
                           const std::string& stem) {
  std::set<std::string_view> ours;
  for_each_piece(support, [&](std::string_view word) {
    if (word.starts_with("ec_") || word.starts_with("EC_")) ours.insert(word);
  });
  for (const char* variable : {"EC_DISABLE", "EC_ENABLE", "EC_PREFER"}) ours.erase(variable);
  std::string made;
  for_each_piece(text, [&](std::string_view word) {
    made += ours.contains(word) ? fmt::format("{}{}_{}", word.substr(0, 3), stem, word.substr(3))
                                : std::string(word);
  });
  return made;
}

}  // namespace ec::bundler
