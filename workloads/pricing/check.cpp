// Which models and contracts are taken.
#include <ec/pricing.hpp>
#include <stdexcept>

#include "base/text.hpp"

namespace ec {
namespace {

using namespace pricing;

void within(const char* name, double value, double least, double most) {
  using detail::digits_of;
  if (value >= least && value <= most) return;
  throw std::invalid_argument(std::string(name) + " is " + digits_of(value) + ", not from " +
                              digits_of(least) + " to " + digits_of(most));
}

bool has_barrier(const contract& option) { return option.payoff >= payoff::barrier; }

void check_contract(double spot, double rate, const contract& option) {
  within("spot", spot, 1e-12, 1e12);
  within("maturity", option.maturity, 0, 100);
  within("rate", rate, -1, 1);
  within("rate times maturity", rate * option.maturity, -20, 20);
  within("strike", option.strike, 0, 1e9 * spot);
  within("lower", option.lower, 0, 1e9 * spot);
  within("upper", option.upper, 0, 1e9 * spot);
  const int barriers = int{option.lower > 0} + int{option.upper > 0};
  if (!has_barrier(option) && barriers > 0)
    throw std::invalid_argument("lower and upper are only for barrier options");
  if (option.payoff == payoff::barrier && barriers != 1)
    throw std::invalid_argument("a barrier option has either lower or upper");
  if (option.payoff > payoff::barrier && !(option.lower > 0 && option.lower < option.upper))
    throw std::invalid_argument("a double barrier has a positive lower, and an upper above it");
}

void check_spread(const char* name, double variance, const contract& option) {
  within(name, variance * option.maturity, 0, 16);
}

}  // namespace

void pricing::check(const black_scholes& model, const contract& option) {
  check_contract(model.spot, model.rate, option);
  within("volatility", model.volatility, 0, 10);
  check_spread("volatility squared times maturity", model.volatility * model.volatility, option);
}

void pricing::check(const heston& model, const contract& option) {
  check_contract(model.spot, model.rate, option);
  within("v0", model.v0, 0, 100);
  within("theta", model.theta, 0, 100);
  within("xi", model.xi, 0, 10);
  within("rho", model.rho, -1, 1);
  within("kappa", model.kappa, 0, 1e6);
  within("kappa times maturity", model.kappa * option.maturity, 0, 1024);
  check_spread("v0 times maturity", model.v0, option);
  check_spread("theta times maturity", model.theta, option);
}

}  // namespace ec
