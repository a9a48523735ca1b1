// One call on the cores and every device at once. Each takes a range of the elements, as a
// description of its own, and their results are combined in order.
#pragma once

#include <ec/detail/mapreduce/clauses.hpp>

namespace ec::detail::mapreduce {

/// Elements a second, by processor, as the calls of one description have found.
class speed_memory;

class EC_API divided_call {
 public:
  /// The work on one range, until it is absorbed.
  struct part : immovable {
    virtual ~part() = default;
    virtual void compute(context& cores) = 0;
    virtual void launch(mr::language kind, context& device) = 0;
    virtual void absorb(part& later, std::size_t first) = 0;
  };
  using maker = function_ref<std::unique_ptr<part>(std::size_t first, std::size_t count)>;

  /// The first part, which has absorbed all the others.
  static std::unique_ptr<part> run(std::atomic<speed_memory*>& speeds, std::size_t elements,
                                   bool uses_doubles, context& cores, maker make);
};

/// Leases the free cores, if some device is free too.
struct everywhere_need : need {
  std::string_view obstacle;
  bool uses_doubles;
};

EC_API bool acquire(const everywhere_need& wanted, lease& into);
EC_API bool describe(const everywhere_need& wanted, need_listing& into);

}  // namespace ec::detail::mapreduce
