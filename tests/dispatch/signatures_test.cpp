#include "tests/dispatch/signatures.hpp"

#include <climits>
#include <ec/introspect.hpp>

#include "tests/support/check.hpp"

std::size_t private_bundle(const std::vector<shapes::node>& nodes);

using namespace shapes;

// A bundle's first call goes through the runtime, and later ones down the generated chain.
#define BOTH_WAYS for (int pass = 0; pass < 2; ++pass)

TEST_CASE("overloads are separate bundles") {
  BOTH_WAYS {
    CHECK(overloaded(1) == "int");
    CHECK(overloaded(-1) == "negative");
    CHECK(overloaded(1.0) == "double");
    CHECK(overloaded(std::string()) == "empty");
    CHECK(overloaded(std::string("x")) == "text");
  }
  CHECK(ec::bundle_of<std::string(double), overloaded>().id() == "shapes::overloaded(double)");
}

TEST_CASE("default arguments, references and awkward types") {
  BOTH_WAYS {
    CHECK(with_default(4) == 40);
    CHECK(with_default(4, 2) == 8);
    std::vector<int> v{1, 2};
    CHECK(&element(v, 1) == &v[1]);
    element(v, 4) = 9;
    CHECK(v == std::vector{1, 2, 0, 0, 9});
    CHECK(restricted(&v[1], nullptr) == 2);
    CHECK(restricted(nullptr, nullptr) == -1);
    const auto negate = +[](int n) { return -n; };
    CHECK(awkward(negate, {1, 2, 3}, nullptr, true)(5) == -5);
    CHECK_FALSE(static_cast<bool>(awkward(negate, {1, 2, 4}, nullptr, true)));
  }
  no_arguments();
  CHECK(ec::setting("no_arguments") == "ran");
  CHECK(private_bundle({{1}, {2}}) == 2);
}

TEST_CASE("move-only and immovable values pass through") {
  BOTH_WAYS {
    auto owned = std::make_unique<int>(1);
    const int* address = owned.get();
    CHECK(ec::bundle_of<pass_through>().select(owned).name() == "pass_positive");
    const auto returned = pass_through(std::move(owned));
    CHECK(returned.get() == address);
    CHECK(*returned == 2);
    CHECK_FALSE(pass_through(nullptr));

    std::string text(100, 'x');
    const void* buffer = text.data();
    CHECK(static_cast<const void*>(consume(std::move(text)).data()) == buffer);
    CHECK(make_pinned(3).value == 3);
    CHECK(make_pinned(0).value == -1);
  }
}

TEST_CASE("noexcept and extern C") {
  static_assert(noexcept(never_throws(0)));
  BOTH_WAYS {
    CHECK(never_throws(INT_MAX) == 2);
    CHECK(never_throws(0) == 1);
    CHECK(c_bundle(0) == -1);
    CHECK(c_bundle(4) == 8);
  }
  CHECK(ec::bundle_of<never_throws>().variants().size() == 2);
}

TEST_CASE("clauses short-circuit from the left") {
  const node one{1};
  BOTH_WAYS {
    CHECK(guarded(nullptr) == "other");
    CHECK(guarded(&one) == "positive");
  }
  CHECK(ec::bundle_of<guarded>().explain(nullptr).verdicts[0].clause == "p != nullptr");
}

TEST_CASE("clauses see their own file's constants and using-directives") {
  BOTH_WAYS {
    CHECK(local_names(100, 0, "") == "many even");
    CHECK(local_names(101, 0, "") == "plain");
    CHECK(local_names(98, 0, "") == "plain");
    for (const double x : {0.1, 0.25, -3.0}) CHECK(local_names(1, x, "") == "special");
    CHECK(local_names(1, static_cast<double>(0.1F), "") == "plain");
    CHECK(local_names(7, 0, "a\"b\\*/,\n") == "odd text");
    CHECK(local_names(1, 0, "a#") == "hash");
  }
}

TEST_CASE("#if is decided by the flags of the build") {
  CHECK(conditional_compilation() == "seen");
}

TEST_CASE("a template serves each overload that it fits") {
  BOTH_WAYS {
    CHECK(generic(std::vector<float>(4)) == "real");
    CHECK(generic(std::vector<float>(3)) == "any 4");
    CHECK(generic(std::vector<std::int64_t>(4)) == "any 8");
    CHECK(generic(std::array{'a', 'b', '\0'}) == "terminated 3");
    CHECK(generic(std::array{'a', 'b', 'c'}) == "chars");
  }
  CHECK(test::joined(
            ec::bundle_of<std::string(std::span<const std::int64_t>), generic>().variants()) ==
        "generic_any");
}
