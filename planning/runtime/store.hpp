// Writing plan files so that no result is ever lost: lock, read, merge, write aside, rename.
#pragma once

#include <functional>

#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

/// Makes sure that `path` can be written, and returns what it has for this machine. Throws
/// `std::runtime_error` if it cannot, or if it holds something that a write would destroy. With
/// `is_cache`, a damaged file is renamed instead, and `notice` says so.
EC_API std::vector<bundle_entry> open_store(const std::string& path, bool is_cache,
                                            std::string& notice);

/// Merges `changes` into what the file holds by now. Each has only the variants to be written.
EC_API void save_entries(const std::string& path, const std::vector<bundle_entry>& changes);

/// Lets `change` have what the file holds by now for this machine, and writes that back.
void update_store(const std::string& path, const std::function<void(machine_entry&)>& change);

/// Drops the profiles of `into` whose keys are past the limit. Those of `ours` come first.
void limit_keys(const bundle_entry& ours, bundle_entry& into);

template <class Entry, class Member>
Entry& find_or_add(std::vector<Entry>& list, const Entry& like, Member member) {
  Entry* found = find_entry(list, like.*member, member);
  return found != nullptr ? *found : list.emplace_back(like);
}

}  // namespace ec::detail::planning
