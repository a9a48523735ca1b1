#include "base/files/json.hpp"

#include <clocale>
#include <nlohmann/json.hpp>

#include "base/files/json_outline.hpp"
#include "base/text.hpp"

namespace ec::detail::files {
namespace {

using nlohmann::json;

/// The parser reads numbers by the thread's locale, and knows only marks of one byte.
class in_c_locale : immovable {
 public:
  ~in_c_locale() { freelocale(uselocale(before_)); }

 private:
  locale_t before_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

json parse(std::string_view text, std::size_t most_depth, const json_limits& most) {
  // The parser would take this for the end, and whatever follows would be lost.
  if (const auto zero = text.find('\0'); zero != std::string_view::npos) {
    throw std::invalid_argument("it is not JSON: byte " + digits_of(zero + 1) +
                                " is zero; if it is UTF-16, save it as UTF-8");
  }
  check_outline(text, most_depth, most);
  const in_c_locale plain;
  try {
    return json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const json::parse_error& failure) {
    if (failure.byte > text.size())
      throw std::invalid_argument("it is truncated after " + digits_of(text.size()) + " bytes");
    const std::string_view said = failure.what();
    throw std::invalid_argument("it is not JSON: " +
                                printable(said.substr(said.find(' ') + 1, 300)));
  } catch (const json::out_of_range&) {
    throw std::invalid_argument("it holds a number that is too large");
  }
}

/// Whether `wanted` is within `at`. If so, the way to it is put in front of `path`.
bool find_path(const json& at, const json* wanted, std::string& path) {
  if (&at == wanted) return true;
  if (!at.is_structured()) return false;
  for (const auto& each : at.items()) {
    if (!find_path(each.value(), wanted, path)) continue;
    const std::string& key = each.key();
    const bool is_word = key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
    path.insert(0, at.is_array() ? "[" + key + "]" : is_word ? "." + key : "[" + shown(key) + "]");
    return true;
  }
  return false;
}

}  // namespace

json_document::json_document(std::string_view text, std::size_t most_depth, const json_limits& most)
    : parsed_(std::make_shared<json>(parse(text, most_depth, most))) {}

void json_field::fail(const std::string& problem) const {
  std::string path = missing_.empty() ? "" : "." + std::string(missing_);
  find_path(*root_, value_, path);
  if (path.starts_with('.')) path.erase(0, 1);
  throw std::invalid_argument((path.empty() ? "the file" : path) + " " + problem);
}

void json_field::refuse(const std::string& expected) const {
  if (!missing_.empty()) fail("is missing");
  const std::string found =
      value_->is_structured() ? std::string("an ") + value_->type_name() : shown(value_->dump());
  fail("is " + found + ", not " + expected);
}

bool json_field::is_null() const { return !missing_.empty() || value_->is_null(); }
bool json_field::is_object() const { return !is_null() && value_->is_object(); }

json_field json_field::operator[](std::string_view key) const {
  if (!is_object()) refuse("an object");
  json_field found(root_, value_, key);
  for (const auto& [name, member] : value_->get_ref<const json::object_t&>()) {
    if (lowercase(trim(name)) != key) continue;
    if (found.missing_.empty()) found.fail("is there twice");
    found = {root_, &member};
  }
  return found;
}

std::vector<json_field> json_field::elements() const {
  if (is_null() || !value_->is_array()) refuse("an array");
  std::vector<json_field> all;
  all.reserve(value_->size());
  for (const json& each : *value_) all.push_back({root_, &each});
  return all;
}

std::vector<std::pair<std::string, json_field>> json_field::members() const {
  if (!is_object()) refuse("an object");
  std::vector<std::pair<std::string, json_field>> all;
  for (const auto& [name, member] : value_->get_ref<const json::object_t&>())
    all.emplace_back(name, json_field(root_, &member));
  return all;
}

std::string json_field::text() const {
  if (is_null() || !value_->is_string()) refuse("a string");
  return value_->get<std::string>();
}

bool json_field::flag() const {
  if (is_null() || !value_->is_boolean()) refuse("true or false");
  return value_->get<bool>();
}

double json_field::number() const {
  if (is_null() || !value_->is_number()) refuse("a number");
  return value_->get<double>();
}

double json_field::number(double least, double most) const {
  const double read = number();
  if (read < least || read > most)
    refuse("a number from " + digits_of(least) + " to " + digits_of(most));
  return read;
}

std::uint64_t json_field::count(double most) const {
  const double read = number(0, most);
  if (read != std::floor(read)) refuse("a whole number");
  return static_cast<std::uint64_t>(read);
}

std::string json_string(std::string_view text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace ec::detail::files
