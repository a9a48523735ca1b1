#include <ec/work/models.hpp>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using namespace ec::work;
using doctest::Approx;
using test::has;

TEST_CASE("a line is recovered, and large samples do not drown its intercept") {
  const linear_model exact = fit_linear({{{1, 3e-6 + 2e-9}, {1e6, 3e-6 + 2e-3}, {1e9, 3e-6 + 2}}});
  CHECK(exact.beta / 2e-9 == Approx(1));
  CHECK(exact.gamma / 3e-6 == Approx(1));
  // Unweighted, the 2% errors would put the intercept 13,000 times too high.
  const linear_model noisy = fit_linear({{{1, 1e-6}, {5e8, 1.02}, {1e9, 1.96}}});
  CHECK(noisy.gamma / 1e-6 == Approx(1).epsilon(0.01));
  CHECK(noisy.beta / 2e-9 == Approx(1).epsilon(0.01));
}

TEST_CASE("no coefficient is negative") {
  CHECK(fit_linear({{{10, 1}, {20, 3}}}).gamma == 0);
  CHECK(fit_linear({{{10, 3}, {20, 1}}}).beta == 0);
  CHECK(fit_linear({{{10, 5}}}) == linear_model{0.5, 0});
  CHECK(fit_linear({{{10, 0}, {20, 0}}}) == linear_model{});
  CHECK_THROWS_AS(fit_linear({}), std::invalid_argument);
  CHECK_THROWS_AS(fit_accuracy({{{0, 1}}}), std::invalid_argument);
}

TEST_CASE("accuracy follows the root of the units") {
  const accuracy_model fitted = fit_accuracy({{{100, 0.3}, {10'000, 0.03}}});
  CHECK(fitted.alpha == Approx(3));
  CHECK(fitted.units_for(0.003) == Approx(1e6));
}

TEST_CASE("models of format 1 open whole, and are saved without loss") {
  const platform_model on{{2.5e-9, 4e-7}, {{"cost", {1e-12, 0}}}, 1 << 21};
  const models expected{{"0123456789abcdef", {"bs1", {{28.5}}, 4096, {{"node/cores:2", on}}}}};
  CHECK(load_models(test::given("VERSION_1")) == expected);
  const test::scratch directory;
  save_models(expected, directory.path() / "m.json");
  CHECK(load_models(directory.path() / "m.json") == expected);
  CHECK_THROWS_AS(save_models(expected, directory.path() / "no/m.json"), std::runtime_error);
}

TEST_CASE("a model file that is wrong is refused, by its entry") {
  const test::scratch directory;
  const auto error_with = [&](const std::string& old, const std::string& replacement) {
    std::string text = test::read(test::given("VERSION_1"));
    directory.write("m.json", text.replace(text.find(old), old.size(), replacement));
    return test::message_of<std::runtime_error>([&] { load_models(directory.path() / "m.json"); });
  };
  CHECK(error_with("\"version\": 1", "\"version\": 2") == has("version is '2', not 1"));
  CHECK(error_with("ecbundle-models", "other") == has("not ecbundle-models"));
  CHECK(error_with("2.5e-09", "-1") == has("platforms['node/cores:2'].latency.beta is '-1'"));
  CHECK(error_with("\"pilot\"", "\"p\"") == has("accuracy.pilot is missing"));
}
