// What the definition of a template, a member or an inline function must repeat of its declaration.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/cursor.hpp"

namespace ec::bundler {

/// "template <class T> requires small<T> ", with no default arguments. Empty if there is none.
std::string template_head(const cursor& declared, const function& described);

/// "template <class T> auto filter<T>::run(std::span<T> v) const -> void", to stand in its
/// namespace. '@' marks the place for an attribute. Empty if its declarator is too involved.
std::string definition_head(const cursor& declared, const function& described);

}  // namespace ec::bundler
