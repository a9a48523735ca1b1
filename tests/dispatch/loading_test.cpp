#include <dlfcn.h>

#include <algorithm>
#include <ec/introspect.hpp>
#include <thread>

#include "tests/dispatch/behaviour.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace {

bool is_listed() {
  return std::ranges::count(ec::bundles(), "plugin_answer", &ec::any_bundle::name) == 1;
}

}  // namespace

TEST_CASE("a shared library shares the process's leases, and is forgotten when unloaded") {
  ec::define_resource("dma", 1);
  for (int pass = 0; pass < 2; ++pass) {
    void* library = dlopen(test::given("PLUGIN").c_str(), RTLD_NOW);
    REQUIRE(library != nullptr);
    const auto answer = reinterpret_cast<int (*)()>(dlsym(library, "plugin_answer"));
    CHECK(is_listed());
    CHECK(answer() == 42);
    demo::transfer([&] { std::thread([&] { CHECK(answer() == 0); }).join(); });
    dlclose(library);
    CHECK_FALSE(is_listed());
    ec::set("unloaded", std::to_string(pass));  // Must not touch the library's records.
  }
}
