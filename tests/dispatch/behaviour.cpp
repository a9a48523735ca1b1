#include "tests/dispatch/behaviour.hpp"

#include <stdexcept>

namespace demo {

EC_VARIANT(pick)
EC_REQUIRES(n < 4)
EC_RANK(2)
EC_TRAITS(stable, low_power)
std::string tiny([[maybe_unused]] int n) { return "tiny"; }
EC_VARIANT(pick)
EC_REQUIRES(n >= 64 && ec::setting("power") == "battery")
EC_RANK(1)
std::string saver([[maybe_unused]] int n) { return "saver"; }
#ifdef __x86_64__
EC_VARIANT(pick)
[[gnu::target("avx2")]] std::string wide(int /*n*/) { return "wide"; }
#else
EC_VARIANT(pick)
EC_REQUIRES(ec::cpu.neon)
std::string wide(int /*n*/) { return "wide"; }
#endif
EC_VARIANT(pick)
std::string portable(int /*n*/) { return "portable"; }

EC_VARIANT(partial)
EC_REQUIRES(n == 1)
int partial_one(int n) { return n; }
EC_VARIANT(partial)
EC_REQUIRES(n == 2)
EC_MAY_DECLINE
int partial_two([[maybe_unused]] int n) { throw ec::declined("two is too hard"); }

EC_VARIANT(transfer)
EC_REQUIRES(ec::resource("dma", 1) && ec::resource("bus", 2))
std::string transfer_fast(const action& inside) { return inside(), "dma+bus"; }
EC_VARIANT(transfer)
EC_REQUIRES(ec::resource("dma", 1))
std::string transfer_dma(const action& inside) { return inside(), "dma"; }
EC_VARIANT(transfer)
std::string transfer_copy(const action& inside) { return inside(), "none"; }

EC_VARIANT(with_slots)
EC_REQUIRES(ec::resource("slots", amount))
bool slots_held([[maybe_unused]] std::size_t amount, const action& inside) {
  return inside(), true;
}
EC_VARIANT(with_slots)
bool slots_missed(std::size_t /*amount*/, const action& /*inside*/) { return false; }

EC_VARIANT(count)
EC_MAY_DECLINE
EC_RANK(1)
std::size_t count_picky(std::vector<int> v) {
  if (v.empty()) throw std::domain_error("empty");
  v.clear();
  throw ec::declined("not today");
}
EC_VARIANT(count)
std::size_t count_plain(std::vector<int> v) { return v.size(); }  // NOLINT(*-value-param)

EC_VARIANT(by_mode)
EC_REQUIRES(ec::setting("mode") == "a")
int mode_a() { return 1; }
EC_VARIANT(by_mode)
EC_REQUIRES(ec::setting("mode") != "a")
int mode_other() { return 2; }

EC_VARIANT(follows_switch)
EC_REQUIRES(switched_on)
bool switch_on() { return true; }
EC_VARIANT(follows_switch)
bool switch_off() { return false; }

EC_VARIANT(factorial)
EC_REQUIRES(n == 0)
unsigned long factorial_base([[maybe_unused]] unsigned n) { return 1; }
EC_VARIANT(factorial)
unsigned long factorial_step(unsigned n) { return n * factorial(n - 1); }

}  // namespace demo
