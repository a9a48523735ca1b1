// The reader of ec-price.
#include "cli/price/portfolio.hpp"

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using test::has;

namespace {

const std::string columns =
    "id,model,option,side,spot,strike,maturity,rate,volatility,accuracy,note\n";

std::string row(const std::string& id, const std::string& strike, const std::string& note = "") {
  return id + ",black_scholes,european,call,100," + strike + ",1,0.05,0.2,1," + note + "\n";
}

/// "ID=STRIKE " for each option, or else the error.
std::string strikes_in(const std::string& text,
                       const ec::detail::files::table_format& format = {}) try {
  const test::scratch directory;
  directory.write("p.csv", text);
  std::string all;
  for (const auto& each : ec::cli::read_portfolio(directory.path() / "p.csv", format))
    all += each.id + "=" + std::to_string(std::lround(each.option.strike)) + " ";
  return all;
} catch (const std::runtime_error& failure) {
  return failure.what();
}

}  // namespace

TEST_CASE("no text in an ignored column loses an option") {
  for (const char* note :
       {"\"urgent\" per Bob", "5\" high", "\"two\nlines, here\"", "total", "a;b"})
    CHECK(strikes_in(columns + row("a", "90", note) + row("b", "110")) == "a=90 b=110 ");
  const std::string open = columns + row("a", "90", "\"urgent") + row("b", "110", "6\"");
  CHECK(strikes_in(open) == has("p.csv:2: quotes make one record of the lines from here to 3"));
  CHECK(strikes_in(open, {.quotes_enclose = false}) == "a=90 b=110 ");
}

TEST_CASE("totals are left out, and options are not") {
  CHECK(strikes_in(columns + row("Total", "90") + "Zwischensumme,,,,100\n" + columns +
                   row("#2", "110") + "Total:,,,,200,200\n") == "Total=90 #2=110 ");
  CHECK(strikes_in(columns + ",,,,EUR,EUR,years,-\n" + row("a", "90") + "-----\n") == "a=90 ");
  CHECK(strikes_in(columns + "a,,,,100,90\n") ==
        has("p.csv:2: 'a': it has no model and no option"));
  CHECK(strikes_in(row("a", "90") + columns + row("b", "110")) == has("or give --header 2"));
}

TEST_CASE("a thousands mark is understood or refused") {
  CHECK(strikes_in(columns + row("a", "\"1,200\"")) == "a=1200 ");
  CHECK(strikes_in(columns + row("a", "1,050") + row("b", "90")) ==
        has("p.csv:2: 'a': it has more fields"));
  const std::string whole =
      "id;model;option;side;spot;strike;maturity;rate;volatility;accuracy\n"
      "a;black_scholes;european;call;1.000;1.200;1;5%;20%;1\n";
  CHECK(strikes_in(whole) == has("'1.000' in column 'spot' could be 1.000 or 1000"));
  CHECK(strikes_in(whole, {.decimal = ','}) == "a=1200 ");
}
