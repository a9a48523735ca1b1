// The program ec-price.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "tests/pricing/closed_forms.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using test::given;
using test::has;

namespace {

const std::string columns = "id,model,option,side,spot,strike,maturity,rate,volatility,accuracy\n";
const std::string one = columns + "a,black_scholes,european,call,100,100,1,0.05,0.2,0.5\n";

struct desk : test::scratch {
  [[nodiscard]] test::finished price(const std::string& text, std::vector<std::string> more = {},
                                     std::vector<std::string> command = {}) const {
    write("p.csv", text);
    command.insert(command.end(), {given("PRICE"), "p.csv"});
    if (more.empty() || more[0] != "--pareto") more.emplace_back("--json");
    command.insert(command.end(), more.begin(), more.end());
    return test::run(command, {"XDG_CACHE_HOME=" + path().string(), "EC_DISABLE=opencl,cuda"},
                     path());
  }
};

std::vector<double> field_in(const std::string& json, const std::string& name) {
  std::vector<double> values;
  const std::string key = '"' + name + "\": ";
  for (std::size_t at = 0; (at = json.find(key, at)) != std::string::npos;)
    values.push_back(std::stod(json.substr(at += key.size())));
  return values;
}

void check_same_prices(const test::finished& a, const test::finished& b) {
  INFO(a.err, b.err);
  REQUIRE(field_in(a.out, "paths") == field_in(b.out, "paths"));
  REQUIRE(!field_in(a.out, "paths").empty());
  CHECK(field_in(a.out, "price") == field_in(b.out, "price"));
}

}  // namespace

TEST_CASE("the references are met, alone and on three ranks") {
  const desk here;
  const std::string portfolio = test::read(given("OPTIONS"));
  const test::finished alone = here.price(portfolio);
  const double references[] = {10.450584, 34.9998, 0.1028, 0.7487, 1.5294};
  const double accuracies[] = {0.05, 1.4, 0.0041, 0.03, 0.061};
  REQUIRE(field_in(alone.out, "price").size() == 5);
  for (std::size_t i = 0; i < 5; ++i) {
    CHECK(field_in(alone.out, "half_width")[i] <= accuracies[i]);
    CHECK(std::abs(field_in(alone.out, "price")[i] - references[i]) <= 1.5 * accuracies[i]);
    CHECK(field_in(alone.out, "predicted_seconds")[i] > 0);
  }
  const test::finished together = here.price(portfolio, {}, {"mpirun", "-n", "3"});
  check_same_prices(alone, together);
  CHECK(together.err == has("[2]/cores:"));
  CHECK(here.price("nonsense", {}, {"mpirun", "-n", "3"}).status == 1);
  CHECK(std::filesystem::is_empty(here.path() / "ecbundle"));
}

TEST_CASE("over a grid of options and 100 seeds, the intervals hold the closed forms") {
  using namespace ec::pricing;
  std::string portfolio = columns;
  std::vector<double> prices;
  std::vector<double> accuracies;
  for (const auto& [volatility, years] : {std::pair(0.05, 0.1), {0.2, 1.0}, {2.0, 4.0}}) {
    for (const double strike : {40, 100, 250}) {
      for (const side which : {side::call, side::put}) {
        for (const double accuracy : {20.0, 0.05}) {
          portfolio +=
              std::string("a,black_scholes,european,") + (which == side::call ? "call" : "put");
          for (const double each : {100.0, strike, years, 0.05, volatility, accuracy})
            portfolio += "," + std::to_string(each);
          portfolio += '\n';
          prices.push_back(
              test::by_images({100, 0.05, volatility}, {payoff::european, which, strike, years}));
          accuracies.push_back(accuracy);
        }
      }
    }
  }
  const desk here;
  std::vector<int> hits(prices.size());
  for (int seed = 0; seed < 100; ++seed) {
    const test::finished ended = here.price(portfolio, {"--seed", std::to_string(seed)});
    const std::vector<double> got = field_in(ended.out, "price");
    const std::vector<double> widths = field_in(ended.out, "half_width");
    REQUIRE(got.size() == prices.size());
    CHECK(std::ranges::equal(widths, accuracies, std::less_equal()));
    for (std::size_t i = 0; i < got.size(); ++i)
      hits[i] += std::abs(got[i] - prices[i]) <= widths[i] ? 1 : 0;
  }
  CHECK(std::ranges::min(hits) >= 88);
  CHECK(std::reduce(hits.begin(), hits.end()) >= 92 * std::ssize(hits));
}

TEST_CASE("a tight accuracy gets more steps, and one that cannot be had is an error") {
  const desk here;
  const std::string names =
      "id,model,option,side,spot,strike,maturity,rate,v0,kappa,theta,xi,rho,accuracy\n";
  const std::string rough = "a,heston,european,call,100,100,10,0,0.04,0.5,0.04,1,-0.9,";
  const test::finished tight = here.price(names + rough + "0.1\n");
  CHECK(field_in(tight.out, "steps").at(0) > 1024);
  CHECK(std::abs(field_in(tight.out, "price").at(0) -
                 test::european_call(ec::pricing::heston{100, 0, 0.04, 0.5, 0.04, 1, -0.9}, 100,
                                     10)) < 0.15);

  for (const std::string& text :
       {names + rough + "0.0004\n", one + "b" + one.substr(columns.size() + 1, 49) + "1e-9\n"}) {
    const test::finished ended = here.price(text);
    CHECK(ended.status == 1);
    CHECK(ended.err == has("cannot be had: "));
    CHECK(field_in(ended.out, "half_width").back() > 0.0004);
  }
}

TEST_CASE("no file is overwritten by another, and a failed write is an error") {
  const desk here;
  std::filesystem::create_symlink("p.csv", here.path() / "link");
  for (const char* option : {"--pareto", "--models", "--checkpoint"}) {
    const test::finished ended = here.price(one, {option, "./link"});
    CHECK(ended.status == 1);
    CHECK(ended.err == has("would overwrite the portfolio"));
    CHECK(here.read("p.csv") == one);
  }
  CHECK(here.price(one, {"--pareto", "absent/c.svg"}).status == 1);
  const std::vector<std::string> to_full{"sh", "-c", R"("$@" > /dev/full)", "sh"};
  CHECK(here.price(one, {"--pareto", "c.svg"}, to_full).err == has("standard output: No space"));
  CHECK(here.price(one, {}, to_full).status == 1);
}

TEST_CASE("the default checkpoint never stops a run") {
  const desk here;
  // A run that fails leaves it behind.
  CHECK(here.price(one, {"--pareto", "absent/c.svg"}).status == 1);
  const std::filesystem::path kept = *std::filesystem::directory_iterator(here.path() / "ecbundle");
  const int held = open(kept.c_str(), O_RDONLY | O_CLOEXEC);
  REQUIRE(flock(held, LOCK_EX) == 0);
  const test::finished second = here.price(one);
  close(held);
  CHECK(second.status == 0);
  CHECK(second.err == has("another run is using it"));
  CHECK(std::filesystem::remove(kept));

  const test::finished full =
      here.price(one, {}, {"sh", "-c", R"((ulimit -f 0; "$@") 2>&1 | cat)", "sh"});
  CHECK(full.out == has("going on without one"));
  check_same_prices(full, second);
}

TEST_CASE("ranks that are killed resume") {
  const desk here;
  const std::string portfolio = columns + "a,black_scholes,asian,call,100,100,1,0.05,0.2,0.01\n";
  // Each rank is killed once a share past the pilot is in the checkpoint.
  const std::string killer =
      R"("$@" & while kill -0 $! && ! awk '$2 > 20000 { found = 1 } END { exit !found }' )"
      R"(ecbundle/* 2>/dev/null; do sleep 0.02; done; kill -9 $!; exit 1)";
  CHECK(here.price(portfolio, {}, {"mpirun", "-n", "2", "sh", "-c", killer, "sh"}).status != 0);
  const test::finished resumed = here.price(portfolio);
  CHECK(resumed.err == has("resumed: "));
  check_same_prices(resumed, here.price(portfolio));
}

TEST_CASE("a spreadsheet's file gives the same prices") {
  const desk here;
  const test::finished clean = here.price(one);
  const std::string names =
      "ID;Model;Option;Side;Spot;Strike;Maturity;Rate;Volatility;Accuracy;Desk\r\n";
  for (const std::string& text :
       {"\xef\xbb\xbf" + names +
            "a;Black-Scholes;European;CALL;100;100;1;0,05;0,2;0,5;x\r\n;;;\r\n",
        "sep=;\nMy book\n" + names +
            "\"a\"; black scholes ;european;call;1E2;100;1;5%;20 %;.5\nTotal;;;;100\n"}) {
    check_same_prices(here.price(text), clean);
  }
  CHECK(here.price(columns).out == "[\n]\n");
  CHECK(here.price(columns + "\"\xe9\"\"\\\"" + one.substr(columns.size() + 1)).out ==
        has("\"\xc3\xa9\\\"\\\\\""));
}

TEST_CASE("bad input is named by its line and column") {
  const desk here;
  const std::array<const char*, 3> cases[] = {
      {"european", "bermudan", "p.csv:2: 'a': 'bermudan' in column 'option' is none of european,"},
      {"0.2,", "-0.2,", "p.csv:2: 'a': volatility is -0.2, not from 0 to 10"},
      {"0.2,", ",", "column 'volatility' is empty"},
      {"0.2,", "nan,", "'nan' in column 'volatility' is not a plain number"},
      {"0.2,", "0,2,", "more fields than there are columns"},
      {"strike", "strik", "there is no column 'strike'"},
      {"strike", "spot", "two columns are named 'spot'"},
      {"0.5\n", "0\n", "'0' in column 'accuracy' is not positive"}};
  for (const auto& [old, replacement, message] : cases) {
    std::string text = one;
    const test::finished ended =
        here.price(text.replace(text.find(old), std::strlen(old), replacement));
    CHECK(ended.status == 1);
    CHECK(ended.out == "");
    CHECK(ended.err == has(message));
  }
  CHECK(here.price(one, {"--seed", "-1"}).status == 2);
}

TEST_CASE("models are kept, seeds differ, and the curve is plotted") {
  const desk here;
  const test::finished first = here.price(one, {"--models", "m.json"});
  const std::string models = here.read("m.json");
  check_same_prices(here.price(one, {"--models", "m.json"}), first);
  CHECK(models == has("\"alpha\""));
  CHECK(field_in(here.price(one, {"--seed", "1"}).out, "price") != field_in(first.out, "price"));
  CHECK(here.price(one, {"--pareto", "c.svg"}).out == has("error / accuracy"));
  CHECK(here.read("c.svg") == has("<circle"));
}

TEST_CASE("under another launcher than Open MPI's, no process does all the work") {
  for (const char* sign : {"PMI_SIZE=4", "PMI_RANK=1", "SLURM_STEP_NUM_TASKS=4"}) {
    const test::finished ended = desk().price(one, {}, {"env", sign});
    CHECK(ended.status == 1);
    CHECK(ended.err == has("MPI"));
  }
  CHECK(desk().price(one, {}, {"env", "SLURM_NTASKS=4", "SLURM_PROCID=0"}).status == 0);
}
