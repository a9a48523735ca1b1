// What `ec-price` prints.
#pragma once

#include <fmt/format.h>

#include "cli/price/rounds.hpp"

namespace ec::cli {

/// On standard error. If that is full, the prices still matter more.
template <class... Args>
void tell(fmt::format_string<Args...> text, Args&&... args) {
  std::fputs(fmt::format(text, std::forward<Args>(args)...).c_str(), stderr);
}

void print_json(const std::vector<position>& portfolio, const price_report& done);
void print_table(const std::vector<position>& portfolio, const price_report& done);

/// Both on standard error.
void print_platforms(const price_report& done);
void print_shortfalls(const std::vector<position>& portfolio, const price_report& done);

/// On standard error: a line that is redrawn on a terminal, and otherwise one every two seconds.
class progress_line {
 public:
  void show(const ec::work::progress& reached);
  void erase();

 private:
  double next_ = 0;
  bool is_drawn_ = false;
};

}  // namespace ec::cli
