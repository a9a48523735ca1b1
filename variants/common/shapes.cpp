#include "variants/common/shapes.hpp"

#include <stdexcept>
#include <string>

namespace ec::lib::detail {

void refuse(const char* function, const char* text, std::initializer_list<std::size_t> numbers) {
  std::string message = std::string("ec::lib::") + function + ": " + text;
  for (const std::size_t number : numbers) {
    message.replace(message.find("{}"), 2, std::to_string(number));
  }
  throw std::invalid_argument(message);
}

void refuse_view(const char* function, const char* name, std::size_t row_length,
                 std::size_t stride) {
  std::string text = name;
  if (stride >= row_length) refuse(function, text.append(" is not empty, but is null").c_str());
  refuse(function, text.append(" has a stride of {}, but its rows are {} long").c_str(),
         {stride, row_length});
}

}  // namespace ec::lib::detail
