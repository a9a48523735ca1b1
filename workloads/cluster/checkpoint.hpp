// Finished shares, in a file that only grows, so that a kill can spoil its last line at most.
#pragma once

#include <cstdio>
#include <memory>
#include <unordered_map>

#include "workloads/cluster/ledger.hpp"

namespace ec::detail::workloads {

class checkpoint {
 public:
  /// An empty path keeps nothing. If the options say that it is needed, this throws
  /// `std::runtime_error` for a file that is something else, or that another run is using, and so
  /// does `flush` for one that cannot be written. Otherwise they report that, and it keeps nothing.
  checkpoint(std::filesystem::path path, const ec::work::run_options& options);

  /// Shares from earlier runs that lie in this range and do not overlap, in order.
  [[nodiscard]] std::vector<finished_share> within(const std::string& task, std::uint64_t first,
                                                   std::uint64_t end) const;

  void add(const std::string& task, const finished_share& share);
  /// Writes what has been added.
  void flush();

 private:
  /// Why it cannot be used, or nothing.
  std::string open();
  void read_line(std::string_view line);
  void fail(const std::string& why);

  std::filesystem::path path_;
  const ec::work::run_options& options_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::string unwritten_;
  /// By their first units, and then the longest first.
  std::unordered_map<std::string, std::vector<finished_share>> earlier_;
};

}  // namespace ec::detail::workloads
