#include "csv.hpp"

#include <csv.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace kmeans {
namespace {

std::string bytes_of(const std::string& file) {
  std::error_code unknown;
  if (std::filesystem::file_size(file, unknown) > 1U << 30 && !unknown) {
    throw std::runtime_error(file + ": it is larger than 1 GiB");
  }
  const std::ifstream in(file, std::ios::binary);
  if (!in || std::filesystem::is_directory(file))
    throw std::runtime_error(file + ": it cannot be read");
  std::ostringstream all;
  all << in.rdbuf();
  return std::move(all).str();
}

/// UTF-8, with "\n" line ends.
std::string decoded(std::string bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    std::u16string units(bytes.size() / 2, 0);
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    for (char16_t& unit : units) unit = bytes[0] == '\xfe' ? __builtin_bswap16(unit) : unit;
    bytes = boost::locale::conv::utf_to_utf<char>(units);
  }
  std::string text;
  for (std::size_t i = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

class splitter {
 public:
  explicit splitter(char separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  }
  splitter(const splitter&) = delete;
  splitter& operator=(const splitter&) = delete;
  ~splitter() { csv_free(&parser_); }

  std::vector<record> split(std::string_view text) && {
    for (std::size_t line = 1; !text.empty(); ++line) {
      const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
      if (!is_open_) open_.line = line;
      is_open_ = text.find_first_not_of(" \n") < length || is_open_;
      csv_parse(&parser_, text.data(), length, on_field, on_record, this);
      text.remove_prefix(length);
    }
    csv_fini(&parser_, on_field, on_record, this);
    return std::move(records_);
  }

 private:
  static void on_field(void* text, std::size_t size, void* self) {
    static_cast<splitter*>(self)->open_.fields.emplace_back(static_cast<char*>(text), size);
  }

  static void on_record(int /*end*/, void* given) {
    auto& self = *static_cast<splitter*>(given);
    if (!std::ranges::all_of(self.open_.fields, &std::string::empty))
      self.records_.push_back(self.open_);
    self.open_.fields.clear();
    self.is_open_ = false;
  }

  csv_parser parser_{};
  record open_{};
  bool is_open_ = false;
  std::vector<record> records_;
};

/// The first that divides most of the first records. A comma comes last, since it may be a decimal
/// mark.
char separator_in(std::string_view text) {
  for (const char each : {'\t', ';', '|'}) {
    const auto sample = splitter(each).split(text.substr(0, 1 << 16));
    const auto divided =
        std::ranges::count_if(sample, [](const record& one) { return one.fields.size() > 1; });
    if (2 * divided > std::ssize(sample)) return each;
  }
  return ',';
}

}  // namespace

csv_file read_csv(const std::string& file) {
  const std::string text = decoded(bytes_of(file));
  const char separator = separator_in(text);
  return {separator, splitter(separator).split(text)};
}

}  // namespace kmeans
