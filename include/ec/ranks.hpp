// The processes of an MPI job. Dependency: ecbundle-mpi. See docs/partitioning.md.
#pragma once

#include <ec/detail/api.hpp>
#include <ec/detail/wire.hpp>
#include <memory>

namespace ec {
namespace detail {

/// Carries bytes between ranks. Threads may use it at once, each with a tag of its own.
class channel {
 public:
  channel(std::size_t own, std::size_t all) : rank(own), size(all) {}
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;
  virtual ~channel() = default;

  virtual std::vector<bytes> all_gather(const bytes& own) = 0;
  virtual void send(std::size_t to, int tag, const bytes& message) = 0;
  virtual bytes receive(std::size_t from, int tag) = 0;
  /// From now on `send` and `receive` throw, even those that are waiting.
  virtual void close() = 0;
  /// The same ranks, with traffic of its own that any thread may make. All ranks must call it.
  virtual std::shared_ptr<channel> for_threads() = 0;

  const std::size_t rank;
  const std::size_t size;
};

EC_API std::shared_ptr<channel> channel_on(int fortran_communicator);

}  // namespace detail

/// A handle, which is cheap to copy. Its messages never meet the program's own.
class ranks {
 public:
  /// This process alone, which needs no MPI.
  ranks() = default;
  explicit ranks(std::shared_ptr<detail::channel> link) : link_(std::move(link)) {}

  /// All that `mpirun` started; without it, this process alone. If the program has not initialised
  /// MPI, this does, and finalises it at exit. All ranks must make the first call.
  EC_API static ranks world();

  /// Those of an `MPI_Comm`, all of which must call this.
  template <class Communicator>
  static ranks of(Communicator communicator) {
    return ranks(detail::channel_on(MPI_Comm_c2f(communicator)));
  }

  [[nodiscard]] std::size_t rank() const { return link_ ? link_->rank : 0; }
  [[nodiscard]] std::size_t size() const { return link_ ? link_->size : 1; }

  /// What each rank gave, in their order. `T` is made of numbers, enums, strings, vectors, arrays,
  /// tuples, variants and aggregates.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(const T& own) const {
    if (!link_) return {own};
    std::vector<T> all;
    for (const detail::bytes& each : link_->all_gather(detail::packed(own)))
      all.push_back(detail::unpacked<T>(each));
    return all;
  }

  /// For the library.
  [[nodiscard]] detail::channel& link() const { return *link_; }

 private:
  std::shared_ptr<detail::channel> link_;
};

}  // namespace ec
