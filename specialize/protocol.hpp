// What passes between a program and the helper process that compiles its kernels.
//
// The program sends its facts, and the helper answers why it has no compiler, or with nothing. Then
// it answers each order with an image, until the program closes its end.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <ec/detail/wire.hpp>
#include <optional>

#include "graph/graph_data.hpp"

namespace ec::detail::specialize {

/// What a kernel may use in the program that will run it.
struct program_facts {
  /// Each is named, on or off, since some imply others that EC_DISABLE may hide.
  std::vector<std::pair<std::string, bool>> features;
  unsigned vector_bits;
  /// The addresses of its functions: by `graph::op`, of `maths_table`s; and by name. Of each four,
  /// two are the plain level's, for floats and for doubles, and two the widest's, or zero.
  std::vector<std::array<std::uint64_t, 4>> operations;
  std::vector<std::pair<std::string, std::uint64_t>> symbols;
};

/// The parts of a graph that lowering reads.
struct order {
  std::vector<graph::node> nodes;
  std::vector<graph::loop> loops;
  graph::effects does;
  std::vector<std::pair<graph::node_id, graph::traffic>> buffers;
  /// One, or none.
  std::vector<graph::node_id> result;
};

/// Code and constants, linked so that they run at the start of any page.
struct image {
  std::string failure;
  bytes contents;
  std::uint64_t entry;
};

/// False if the other end has gone.
inline bool send_message(int socket, const bytes& message) {
  const bytes framed = packed(message);
  for (std::string_view left = framed; !left.empty();) {
    const ssize_t sent = send(socket, left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) left.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

inline std::optional<bytes> receive_message(int socket) {
  const auto fill = [&](void* start, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
      const ssize_t got = recv(socket, static_cast<char*>(start) + done, size - done, 0);
      if (got == 0 || (got < 0 && errno != EINTR)) return false;
      if (got > 0) done += static_cast<std::size_t>(got);
    }
    return true;
  };
  std::uint64_t size = 0;
  if (!fill(&size, sizeof size)) return std::nullopt;
  bytes message(size, 0);
  return fill(message.data(), size) ? std::optional(std::move(message)) : std::nullopt;
}

}  // namespace ec::detail::specialize
