// `ec::ranks` on Open MPI. Its blocking calls spin, which would take a core from the work that is
// being waited for. So these start an operation, and sleep between tests of it.
#include <mpi.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <ec/ranks.hpp>
#include <mutex>
#include <thread>

#include "workloads/mpi/launch.hpp"

namespace ec {
namespace detail {
namespace {

using namespace std::chrono_literals;

/// Around every call, as MPI_THREAD_SERIALIZED asks.
constinit std::mutex calling;

/// Adds at most 3% to a wait, and 1 ms.
template <class Test>
void wait_until(const Test& is_done) {
  const auto start = std::chrono::steady_clock::now();
  for (std::unique_lock lock(calling); !is_done(); lock.lock()) {
    lock.unlock();
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 32, 1ms));
    }
  }
}

void check_open(bool is_closed) {
  if (is_closed) throw std::runtime_error("the link between the ranks has been closed");
}

/// Calls `start(&request)`, and waits for the request.
template <class Start>
void complete(const Start& start, const bool& is_closed = false) {
  MPI_Request request = MPI_REQUEST_NULL;
  wait_until([&] {
    check_open(is_closed);
    if (request == MPI_REQUEST_NULL) start(&request);
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  });
}

int as_count(std::uint64_t size) {
  if (size > INT_MAX) throw std::length_error("ranks cannot exchange 2 GiB or more at once");
  return static_cast<int>(size);
}

template <class Subject>
int ask(int (*question)(Subject, int*), Subject subject) {
  const std::scoped_lock lock(calling);
  int answer = 0;
  question(subject, &answer);
  return answer;
}

int ask(int (*question)(int*)) {
  const std::scoped_lock lock(calling);
  int answer = 0;
  question(&answer);
  return answer;
}

class mpi_channel final : public channel {
 public:
  explicit mpi_channel(MPI_Comm parent)
      : channel(static_cast<std::size_t>(ask(MPI_Comm_rank, parent)),
                static_cast<std::size_t>(ask(MPI_Comm_size, parent))) {
    complete([&](MPI_Request* request) { MPI_Comm_idup(parent, &own_, request); });
    const std::scoped_lock lock(calling);
    MPI_Comm_set_errhandler(own_, MPI_ERRORS_ARE_FATAL);
  }

  ~mpi_channel() override {
    if (ask(MPI_Finalized) != 0) return;
    const std::scoped_lock lock(calling);
    MPI_Comm_free(&own_);
  }

  std::vector<bytes> all_gather(const bytes& own) override {
    const std::uint64_t length = own.size();
    std::vector<std::uint64_t> lengths(size);
    complete([&](MPI_Request* request) {
      MPI_Iallgather(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, own_, request);
    });
    std::vector<int> counts;
    std::vector<int> starts{0};
    for (const std::uint64_t each : lengths) {
      counts.push_back(as_count(each));
      starts.push_back(as_count(static_cast<std::uint64_t>(starts.back()) + each));
    }
    bytes joined(static_cast<std::size_t>(starts.back()), 0);
    complete([&](MPI_Request* request) {
      MPI_Iallgatherv(own.data(), counts[rank], MPI_BYTE, joined.data(), counts.data(),
                      starts.data(), MPI_BYTE, own_, request);
    });
    std::vector<bytes> all;
    for (std::size_t r = 0; r < size; ++r) all.emplace_back(joined.data() + starts[r], lengths[r]);
    return all;
  }

  void send(std::size_t to, int tag, const bytes& message) override {
    const int count = as_count(message.size());
    complete(
        [&](MPI_Request* request) {
          MPI_Isend(message.data(), count, MPI_BYTE, static_cast<int>(to), tag, own_, request);
        },
        is_closed_);
  }

  bytes receive(std::size_t from, int tag) override {
    MPI_Message found = MPI_MESSAGE_NULL;
    int count = 0;
    wait_until([&] {
      check_open(is_closed_);
      int has_come = 0;
      MPI_Status status;
      MPI_Improbe(static_cast<int>(from), tag, own_, &has_come, &found, &status);
      if (has_come != 0) MPI_Get_count(&status, MPI_BYTE, &count);
      return has_come != 0;
    });
    bytes message(static_cast<std::size_t>(count), 0);
    complete([&](MPI_Request* request) {
      MPI_Imrecv(message.data(), count, MPI_BYTE, &found, request);
    });
    return message;
  }

  void close() override {
    const std::scoped_lock lock(calling);
    is_closed_ = true;
  }

  std::shared_ptr<channel> for_threads() override {
    if (ask(MPI_Query_thread) < MPI_THREAD_SERIALIZED)
      throw std::logic_error("a cluster needs MPI_Init_thread with MPI_THREAD_SERIALIZED or more");
    return std::make_shared<mpi_channel>(own_);
  }

 private:
  MPI_Comm own_ = MPI_COMM_NULL;
  bool is_closed_ = false;
};

void initialise() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  // Finalising waits for the other ranks, which may be waiting for one that has failed. Left out,
  // it makes mpirun end them.
  const auto finalise = [](int status, void*) {
    std::fflush(nullptr);
    if (status == 0 && ask(MPI_Finalized) == 0) MPI_Finalize();
  };
  on_exit(finalise, nullptr);
}

}  // namespace

std::shared_ptr<channel> channel_on(int fortran_communicator) {
  return std::make_shared<mpi_channel>(MPI_Comm_f2c(fortran_communicator));
}

}  // namespace detail

ranks ranks::world() {
  using namespace detail;
  static const ranks& all = *new ranks([] {
    if (ask(MPI_Initialized) == 0) {
      // Starting MPI for one process would take a third of a second.
      if (launch().sign == nullptr) return ranks();
      initialise();
    }
    // Otherwise each would do all of the work, and believe itself the first.
    if (const launch started; started.ranks > 1 && ask(MPI_Comm_size, MPI_COMM_WORLD) == 1) {
      throw std::runtime_error(
          std::string(started.sign) +
          " says that this process is one of several, but Open MPI cannot reach the others; start "
          "it with Open MPI's own mpirun, or with srun --mpi=pmix");
    }
    return ranks(std::make_shared<mpi_channel>(MPI_COMM_WORLD));
  }());
  return all;
}

}  // namespace ec
