// How generated code, which is no friend of a class, reaches its private members.
//
// It defines one member: the bundle. A class within that function has the same access, and holds
// the clauses and the calls of the variants. That class has no name outside, so the function
// opens a hatch with it, after which `decltype(ec_inside(hatch<Tag>()))` is that class.
#pragma once

#include <ec/detail/api.hpp>
#include <typeinfo>

namespace ec::detail {

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class Tag>
struct hatch {
  friend auto ec_inside(hatch);
};
#pragma GCC diagnostic pop

template <class Tag, class Inside>
struct open_hatch {
  friend auto ec_inside(hatch<Tag> /*opened*/) { return Inside(); }
};

/// One address for each text.
EC_API const void* interned(const char* text);

template <auto Member>
struct member_tag {};

/// What `bundle_of` knows a member by, in any library. A pointer to a virtual one has no address.
template <auto Member>
const void* identity_of() {
  const auto pointer = Member;
  __UINTPTR_TYPE__ words[2] = {};
  __builtin_memcpy(words, &pointer, sizeof pointer);
#ifdef __x86_64__
  const bool is_virtual = sizeof pointer == sizeof words && words[0] % 2 != 0;
#else
  const bool is_virtual = words[1] % 2 != 0;
#endif
#ifdef __cpp_rtti
  if (is_virtual) return interned(typeid(member_tag<Member>).name());
#else
  if (is_virtual) return interned(__PRETTY_FUNCTION__);
#endif
  return __builtin_bit_cast(const void*, words[0]);
}

}  // namespace ec::detail
