#include "tests/dispatch/signatures.hpp"

#include <algorithm>
#include <climits>

// The variants name parameters for their clauses' sake.
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define SMALL_VARIANT(bundle, limit) \
  EC_VARIANT(bundle)                 \
  EC_REQUIRES(n < (limit))
#define THRESHOLD (INT_MAX / 2)

namespace shapes {

EC_VARIANT(overloaded)
std::string of_int(int n) { return "int"; }
SMALL_VARIANT(overloaded, 0)
std::string of_negative(int n) { return "negative"; }
EC_VARIANT(overloaded)
std::string of_double(double x) { return "double"; }
EC_REQUIRES(renamed.empty())
EC_VARIANT(overloaded)
std::string of_empty(const std::string& renamed) { return "empty"; }
EC_VARIANT(overloaded)
std::string of_text(const std::string& text) { return "text"; }

EC_VARIANT(with_default)
int scaled(int n, int scale) { return n * scale; }

EC_VARIANT(element)
EC_REQUIRES(index < v.size())
int& element_inside(std::vector<int>& v, std::size_t index) { return v[index]; }
EC_VARIANT(element)
int& element_beyond(std::vector<int>& v, std::size_t index) {
  v.resize(index + 1);
  return v.back();
}

EC_VARIANT(pass_through)
EC_REQUIRES(p, *p > 0)
std::unique_ptr<int> pass_positive(std::unique_ptr<int> p) {
  ++*p;
  return p;
}
EC_VARIANT(pass_through)
std::unique_ptr<int> pass_other(std::unique_ptr<int> p) { return p; }

EC_VARIANT(consume)
std::string consume_moving(std::string&& text) { return std::move(text); }

EC_VARIANT(make_pinned)
EC_REQUIRES(n > 0, ec::cores(1))
pinned pinned_leasing(int n) { return pinned(n); }
EC_VARIANT(make_pinned)
pinned pinned_plain(int n) { return pinned(-1); }

EC_VARIANT(never_throws)
EC_REQUIRES(n > THRESHOLD)
int never_throws_large(int n) { return 2; }
EC_VARIANT(never_throws)
int never_throws_any(int n) noexcept { return 1; }

EC_VARIANT(awkward)
EC_REQUIRES(callback != nullptr, three[2] == 3, p == nullptr, flag)
int (*awkward_identity(int (*callback)(int), const int (&three)[3], const int* p, bool flag))(int) {
  return callback;
}
EC_VARIANT(awkward)
int (*awkward_null(int (* /*f*/)(int), const int (& /*a*/)[3], const int* /*p*/, bool /*b*/))(int) {
  return nullptr;
}

EC_VARIANT(restricted)
EC_REQUIRES(p != nullptr)
int restricted_read(const int* __restrict p, volatile int* sink) { return *p; }
EC_VARIANT(restricted)
int restricted_null(const int* p, volatile int* __restrict sink) { return -1; }

EC_VARIANT(no_arguments)
void no_arguments_only() { ec::set("no_arguments", "ran"); }

EC_VARIANT(guarded)
EC_REQUIRES(p != nullptr, p->n > 0)
std::string guarded_positive(const node* p) { return "positive"; }
EC_VARIANT(guarded)
std::string guarded_other(const node* p) { return "other"; }

#if FROM_THE_BUILD == 42
EC_VARIANT(conditional_compilation)
std::string flag_seen() { return "seen"; }
#else
EC_VARIANT(conditional_compilation)
std::string flag_missed() { return "missed"; }
#endif

}  // namespace shapes

// In another namespace, with names that only this file has.
namespace elsewhere {

using namespace helpers;
using namespace std::string_literals;
namespace short_for = helpers;

[[maybe_unused]] constexpr std::size_t most = 100;
namespace {
[[maybe_unused]] const double tenth = 0.1;
enum { minus_three = -3 };
}  // namespace
struct limits {
  static constexpr float quarter = 0.25F;
};

EC_VARIANT(shapes::local_names)
EC_REQUIRES(std::min(n, most) == most, is_even(n))
std::string many_even(std::size_t n, double x, const std::string& text) { return "many even"; }
EC_VARIANT(shapes::local_names)
EC_REQUIRES(x == tenth || x == limits::quarter || x == double{minus_three})
std::string special_x(std::size_t n, double x, const std::string& text) { return "special"; }
EC_VARIANT(shapes::local_names)
EC_REQUIRES(n == short_for::lucky)
EC_REQUIRES(text == "a\"b\\*/,\n"s)
std::string odd_text(std::size_t n, double x, const std::string& text) { return "odd text"; }
EC_VARIANT(shapes::local_names)
EC_REQUIRES(std::ranges::any_of(text, [](char c) { return c == '#' + (most - 100); }))
std::string with_hash(std::size_t n, double x, const std::string& text) { return "hash"; }
EC_VARIANT(shapes::local_names)
std::string plain(std::size_t n, double x, const std::string& text) { return "plain"; }

}  // namespace elsewhere

extern "C" EC_VARIANT(c_bundle)
EC_REQUIRES(n == 0)
int c_zero(int n) { return -1; }
EC_VARIANT(c_bundle)
int c_double(int n) { return 2 * n; }

// Declared in a source, so the generated file must declare it again.
EC_BUNDLE
std::size_t private_bundle(const std::vector<shapes::node>& nodes);
EC_VARIANT(private_bundle)
std::size_t private_size(const std::vector<shapes::node>& nodes) { return nodes.size(); }
