// Deals ranges of elements to processors of unequal speeds, so that all end at about the same time.
#pragma once

#include <condition_variable>
#include <ec/detail/api.hpp>
#include <mutex>
#include <optional>
#include <vector>

namespace ec::detail::mapreduce {

/// Each processor has a thread. The first does not fail, and waits to the end in case another does.
class EC_API dealer {
 public:
  struct range {
    std::size_t first;
    std::size_t count;
  };

  /// A range's length is a multiple of `grain`, unless it is the last. `speeds` are elements a
  /// second, or zero where there is no telling.
  dealer(std::size_t elements, std::size_t grain, const std::vector<double>& speeds);

  /// Says that the last one is done. Nothing, once this processor has no more to do.
  std::optional<range> next(std::size_t who);
  /// The others will do its last range, and it gets no more.
  void withdraw(std::size_t who);
  /// Nobody gets any more.
  void stop();

  [[nodiscard]] double speed_of(std::size_t who);

 private:
  struct processor {
    double speed;
    /// Of the latest range, if that is not done.
    std::optional<range> held{};
    double started = 0;
    std::size_t ranges = 0;
    /// The longest that it has had, and the time of its quickest.
    std::size_t longest = 0;
    double quickest = 0;
    bool is_out = false;
  };

  void note_done(processor& own, double time);
  [[nodiscard]] std::size_t share_for(const processor& own, double time) const;

  std::size_t elements_;
  std::size_t grain_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<processor> processors_;
  std::vector<range> open_;
  std::size_t left_;
};

}  // namespace ec::detail::mapreduce
