// Seven kernels from descriptions beside their peers, with no plan; and one call on unequal
// processors. usage: everyday-benchmark [PART...]
#include <sys/prctl.h>

#include <ec/resources.hpp>
#include <map>
#include <random>
#include <thread>

#include "base/clock.hpp"
#include "benchmarks/mapreduce/kernels.hpp"
#include "benchmarks/mapreduce/plain.hpp"
#include "benchmarks/race.hpp"
#include "benchmarks/ratios.hpp"
#include "mapreduce/dealer.hpp"

namespace {

std::mt19937_64 generator(1);

template <class T>
std::vector<T> between(double low, double high, std::size_t size) {
  std::vector<T> values(size);
  for (T& each : values)
    each = static_cast<T>(std::uniform_real_distribution(low, high)(generator));
  return values;
}

void require(bool agree) {
  if (!agree) throw std::logic_error("the results differ");
}

template <class T>
void require_close(const std::vector<T>& a, const std::vector<T>& b) {
  require(std::ranges::equal(
      a, b, [](double x, double y) { return std::abs(x - y) <= 1e-4 * (1 + std::abs(y)); }));
}

bool on_one_core(const std::string& what, const std::function<void()>& ours,
                 const bench::contender& peer, double target) {
  const ec::resource_limit one{{"cores", 1}};
  return bench::compare(what, {{"a description", ours}, peer}, {target});
}

template <class T>
bool black_scholes() {
  constexpr std::size_t n = 1'000'000;
  const auto spot = between<T>(5, 30, n);
  const auto strike = between<T>(1, 100, n);
  const auto years = between<T>(0.25, 10, n);
  std::vector<T> ours(n);
  std::vector<T> theirs(n);
  const bool met = on_one_core(
      sizeof(T) == 4 ? "Black-Scholes, 1M floats" : "Black-Scholes, 1M doubles",
      [&] { kernels::black_scholes<T>(spot, strike, years, ours); },
      {"omp simd with libmvec",
       [&] { plain::black_scholes(n, spot.data(), strike.data(), years.data(), theirs.data()); }},
      1.25);
  require_close(ours, theirs);
  return met;
}

bool softmax() {
  bool met = true;
  for (const std::size_t columns : {64U, 1000U}) {
    const std::size_t rows = 1'000'000 / columns;
    const auto in = between<float>(-5, 5, rows * columns);
    auto ours = in;
    auto theirs = in;
    met &= on_one_core(
        "softmax, rows of " + std::to_string(columns),
        [&] { kernels::softmax({in.data(), rows, columns}, {ours.data(), rows, columns}); },
        {"the loop", [&] { plain::softmax(rows, columns, in.data(), theirs.data()); }}, 0.25);
    require_close(ours, theirs);
  }
  return met;
}

bool jacobi() {
  bool met = true;
  for (const std::size_t side : {250U, 1000U, 4000U}) {
    const auto in = between<float>(0, 1, side * side);
    auto ours = in;
    kernels::jacobi({in.data(), side, side}, {ours.data(), side, side});
    const auto expected = ours;
    // Into the same memory, since its distance from the source can halve the speed.
    met &= on_one_core(
        "Jacobi, " + std::to_string(side) + " square",
        [&] { kernels::jacobi({in.data(), side, side}, {ours.data(), side, side}); },
        {"the loop", [&] { plain::jacobi(side, side, in.data(), ours.data()); }}, 1);
    require(ours == expected);
  }
  return met;
}

template <class T>
bool prefix_sum() {
  const auto in = between<T>(0, 9, 16'384);
  auto ours = in;
  auto theirs = in;
  const bool met = on_one_core(
      std::is_integral_v<T> ? "prefix sum, 16K ints" : "prefix sum, 16K floats",
      [&] { kernels::prefix_sum<T>(in, ours); },
      {"std::inclusive_scan", [&] { plain::prefix_sum(in.size(), in.data(), theirs.data()); }},
      0.5);
  require_close(ours, theirs);
  return met;
}

bool csr() {
  constexpr int rows = 100'000;
  bool met = true;
  for (const bool is_uneven : {false, true}) {
    std::vector<int> starts{0};
    for (const double each : between<double>(1e-4, 1, rows))
      starts.push_back(starts.back() + (is_uneven ? static_cast<int>(2 / each) : 16));
    const auto entries = static_cast<std::size_t>(starts.back());
    const auto columns = between<int>(0, rows, entries);
    const auto values = between<float>(0, 1, entries);
    const auto x = between<float>(0, 1, rows);
    auto ours = x;
    auto theirs = x;
    met &= on_one_core(
        is_uneven ? "CSR, rows of 2 to 20,000" : "CSR, rows of 16",
        [&] { kernels::csr_times({starts, columns, values}, x, ours); },
        {"Eigen",
         [&] {
           plain::eigen_csr_times(rows, rows, starts.data(), columns.data(), values.data(),
                                  x.data(), theirs.data());
         }},
        1);
    require_close(ours, theirs);
  }
  return met;
}

bool k_mers() {
  bool met = true;
  for (const std::size_t period : {4'000'000U, 100'000U}) {
    auto bases = between<std::uint8_t>(0, 4, 4'000'000);
    for (std::size_t i = period; i < bases.size(); ++i) bases[i] = bases[i - period];
    kernels::counts ours;
    std::unordered_map<std::uint64_t, std::uint32_t> theirs;
    met &= on_one_core(
        "4M 21-mers, " + std::to_string(period) + " distinct",
        [&] { kernels::count_21_mers(bases, ours); },
        {"std::unordered_map", [&] { plain::count_21_mers(bases.size(), bases.data(), theirs); }},
        1.0 / 3);
    require(ours.size() == theirs.size() && std::ranges::all_of(ours, [&](const auto& each) {
              return theirs[each.first] == each.second;
            }));
  }
  return met;
}

bool row_sums() {
  const std::vector<float> cells(std::size_t{2000} * 20'000, 1);
  std::vector<float> sums(2000);
  const auto run = [&] { kernels::row_sums({cells.data(), 2000, 20'000}, sums); };
  const auto on_one = [&] {
    const ec::resource_limit one{{"cores", 1}};
    run();
  };
  return bench::compare("row sums of 2,000 x 20,000", {{"all cores", run}, {"one core", on_one}},
                        {1.25 / static_cast<double>(ec::usable_cores())});
}

/// SIMULATED processors, which sleep: so many elements a microsecond, after 50 us for each range.
bool everywhere() {
  constexpr std::size_t elements = 10'000'000;
  bool met = true;
  for (const std::vector<double>& rates : {std::vector{10.0, 40.0, 3.0}, {30.0, 1.0, 15.0, 15.0}}) {
    std::vector<double> known(rates.size());
    for (const char* when : {"knowing nothing", "a second time"}) {
      ec::detail::mapreduce::dealer ranges(elements, 16, known);
      const double seconds = ec::detail::least_time(1, [&] {
        std::vector<std::jthread> threads;
        for (std::size_t who = 0; who < rates.size(); ++who) {
          threads.emplace_back([&, who] {
            prctl(PR_SET_TIMERSLACK, 1);
            while (const auto own = ranges.next(who))
              std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(
                  50 + (static_cast<double>(own->count) / rates[who])));
          });
        }
      });
      for (std::size_t who = 0; who < rates.size(); ++who) known[who] = ranges.speed_of(who);
      const std::string what =
          std::to_string(rates.size()) + " SIMULATED processors, " + when + ", to their sum";
      met &= bench::judge(what.c_str(),
                          seconds * 1e6 * std::reduce(rates.begin(), rates.end()) / elements,
                          1 / 0.9, "x");
    }
  }
  return met;
}

}  // namespace

int main(int argc, char** argv) {
  setenv("EC_PLAN", "off", 1);
  const std::multimap<std::string, bool (*)()> parts{{"black-scholes", black_scholes<float>},
                                                     {"black-scholes", black_scholes<double>},
                                                     {"softmax", softmax},
                                                     {"jacobi", jacobi},
                                                     {"scan", prefix_sum<int>},
                                                     {"scan", prefix_sum<float>},
                                                     {"csr", csr},
                                                     {"k-mers", k_mers},
                                                     {"rows", row_sums},
                                                     {"everywhere", everywhere}};
  bool met = true;
  for (const auto& [name, part] : parts) {
    if (argc == 1 || std::ranges::count(argv + 1, argv + argc, name) != 0) met &= part();
  }
  return met ? 0 : 1;
}
