// The part of a standalone file that is the same for every library. It is C11, and C++11 too.
#pragma once

#include <string_view>

namespace ec::bundler {

inline constexpr std::string_view standalone_support = R"(
#include <stdlib.h>
#include <string.h>

/* Threads may work out one value at once, and then each stores the same. */
#if defined(__GNUC__) || defined(__clang__)
#define EC_UNUSED __attribute__((__unused__))
#define EC_APART __attribute__((__noinline__))
#define EC_COLD __attribute__((__cold__, __noinline__))
#define EC_ALIGNED __attribute__((__aligned__(32)))
#define EC_CLONE(features) __attribute__((__unused__, __target__(features), __flatten__))
#define EC_LIKELY(x) __builtin_expect(!!(x), 1)
#define EC_SHARED
#define EC_LOAD(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define EC_STORE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#else
#define EC_UNUSED
#define EC_APART
#define EC_COLD
#define EC_ALIGNED
#define EC_CLONE(features)
#define EC_LIKELY(x) (x)
#define EC_SHARED volatile
#define EC_LOAD(x) (x)
#define EC_STORE(x, value) ((x) = (value))
#endif
#define EC_HELPER static EC_UNUSED EC_COLD

/* A program with more rights than its user does not obey that user's environment. */
#if defined(__linux__) && !defined(__ANDROID__)
#if !defined(__USE_GNU) && !(defined(__cplusplus) && defined(_GNU_SOURCE))
#ifdef __cplusplus
extern "C"
#endif
char *secure_getenv(const char *name);
#endif
#define EC_GETENV(name) secure_getenv(name)
#elif defined(__APPLE__)
#include <unistd.h>
#define EC_GETENV(name) (issetugid() ? NULL : getenv(name))
#elif defined(_WIN32)
#define EC_GETENV(name) getenv(name)
#else
#define EC_GETENV(name) NULL
#endif

typedef int ec_matcher(const char *item, size_t length, const char *name);

/* The place in a list of the first item that matches, counted from 1; or 0. */
EC_HELPER unsigned ec_find(const char *list, ec_matcher *matches, const char *name) {
  unsigned place = 0;
  while (list != NULL && *list != '\0') {
    size_t n = 0;
    int depth = 0; /* Template arguments have blanks and commas of their own. */
    for (; strchr(depth > 0 ? ";\t\r\n" : ";\t\r\n, ", list[n]) == NULL; ++n)
      depth += (list[n] == '<') - (list[n] == '>');
    place += n > 0 ? 1U : 0U;
    if (n > 0 && (matches == NULL || matches(list, n, name))) return place;
    list += n > 0 ? n : 1;
  }
  return 0;
}

/* "ec::cpu.sse4_2", "cpu.sse4.2" and "CPU.SSE4_2" are one name. */
EC_HELPER int ec_names_feature(const char *item, size_t length, const char *name) {
  const size_t size = strlen(name);
  const char *prefix = length == size + 8 ? "ec::cpu_" : "cpu_";
  size_t i;
  if (length != size + 8 && length != size + 4) return 0;
  for (i = 0; i < length; ++i) {
    const int c = item[i] >= 'A' && item[i] <= 'Z' ? item[i] - 'A' + 'a' : item[i];
    if ((c == '.' || c == '-' ? '_' : c) != *(*prefix != '\0' ? prefix++ : name++)) return 0;
  }
  return 1;
}

/* `name` starts with "::". The item may leave out any namespaces. */
EC_HELPER int ec_names_variant(const char *item, size_t length, const char *name) {
  const size_t size = strlen(name);
  return size >= length && memcmp(name + size - length, item, length) == 0 &&
         (size == length || name[size - length - 1] == ':');
}

/* A variant's standing is 0 until it is known; then its place in EC_PREFER, or one of these. */
enum { EC_ORDINARY = 254, EC_HIDDEN = 255 };
/* For `can_run`: EC_DISABLE does not hide it, since a call must run something. */
enum { EC_LAST_RESORT = -1 };
typedef EC_SHARED unsigned char ec_standing;
typedef struct { const char *disable, *prefer; } ec_lists;

EC_HELPER ec_lists ec_read_lists(void) {
  ec_lists lists;
  lists.disable = EC_GETENV("EC_DISABLE");
  lists.prefer = EC_GETENV("EC_PREFER");
  return lists;
}

EC_HELPER void ec_rank(const ec_lists *lists, ec_standing *standing, const char *name, int can_run) {
  unsigned place = ec_find(lists->prefer, ec_names_variant, name);
  if (place == 0 || place > EC_ORDINARY) place = EC_ORDINARY;
  if (can_run != EC_LAST_RESORT && (!can_run || ec_find(lists->disable, ec_names_variant, name)))
    place = EC_HIDDEN;
  EC_STORE(*standing, (unsigned char)place);
}

static EC_UNUSED int ec_is_ranked(ec_standing *all, unsigned count) {
  while (count > 0 && EC_LOAD(all[count - 1]) != 0) --count;
  return count == 0;
}

/* The variant to try after the one that set `*last`, or `count` if there is none. The preferred go
   first, and then the others in `order`, which ends early at -1; or without that, as they stand. */
static EC_UNUSED unsigned ec_next(ec_standing *all, unsigned count, const short *order, unsigned *last) {
  unsigned i, next = count, least = EC_HIDDEN * 256;
  for (i = 0; i < count && (order == NULL || order[i] >= 0); ++i) {
    const unsigned variant = order != NULL ? (unsigned)order[i] : i;
    const unsigned turn = EC_LOAD(all[variant]) * 256U + i;
    if (turn > *last && turn < least) {
      least = turn;
      next = variant;
    }
  }
  *last = least;
  return next;
}

/* A bit for each of the first 32 variants that is not hidden; or none, if any is preferred. */
EC_HELPER unsigned ec_open_variants(ec_standing *all, unsigned count) {
  unsigned open = 0;
  while (count-- > 0) {
    const unsigned standing = EC_LOAD(all[count]);
    if (standing < EC_ORDINARY) return 0;
    open = open * 2 + (standing == EC_ORDINARY ? 1U : 0U);
  }
  return open;
}

/* The outcome of a test. If the compiler knew it for 0 or 1, it would branch on it. */
static inline EC_UNUSED size_t ec_bit(size_t value) {
#if defined(__GNUC__) || defined(__clang__)
  __asm__("" : "+r"(value));
#endif
  return value;
}

/* A CPU feature of another architecture. */
static EC_UNUSED int ec_never(void) { return 0; }
)";

}  // namespace ec::bundler
