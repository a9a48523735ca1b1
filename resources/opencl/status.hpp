#pragma once

#include <ec/opencl.hpp>
#include <string>

namespace ec::detail {

/// "CL_OUT_OF_RESOURCES", or the number.
std::string status_name(cl_int status);

/// Whose fault a status shows it to be; `otherwise` if it does not say.
fault fault_of(cl_int status, fault otherwise);

/// The answer to a query for a string, given `clGet...Info` with its leading arguments bound.
template <class Query>
std::string query_text(const Query& query) {
  std::size_t size = 0;
  if (query(0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  query(size, text.data(), nullptr);
  text.erase(text.find_last_not_of(std::string_view("\0 \n", 3)) + 1);
  return text;
}

}  // namespace ec::detail
