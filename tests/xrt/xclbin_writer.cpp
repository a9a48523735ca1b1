#include "tests/xrt/xclbin_writer.hpp"

#include <xclbin.h>

#include <cstddef>
#include <cstring>
#include <vector>

namespace {

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string metadata(const std::string& name) {
  return R"(<project><platform><device><core><kernel name=")" + name + R"(">
    <arg name="v" id="0" addressQualifier="1" offset="0x10" size="0x8" hostSize="0x8" type="float*"/>
    <arg name="n" id="1" addressQualifier="0" offset="0x1c" size="0x8" hostSize="0x8" type="uint64_t"/>
    <arg name="factor" id="2" addressQualifier="0" offset="0x28" size="0x4" hostSize="0x4" type="float"/>
  </kernel></core></device></platform></project>)";
}

}  // namespace

std::string make_xclbin(const std::string& name) {
  mem_topology memory{};
  memory.m_count = 1;
  memory.m_mem_data[0].m_type = MEM_DDR4;
  memory.m_mem_data[0].m_used = 1;
  memory.m_mem_data[0].m_size = 1 << 20;
  std::memcpy(memory.m_mem_data[0].m_tag, "bank0", 6);

  ip_layout layout{};
  layout.m_count = 1;
  layout.m_ip_data[0].m_type = IP_KERNEL;
  (name + ":" + name + "_1").copy(reinterpret_cast<char*>(layout.m_ip_data[0].m_name), 63);

  const std::vector<std::pair<axlf_section_kind, std::string>> sections{
      {MEM_TOPOLOGY, bytes_of(memory)},
      {IP_LAYOUT, bytes_of(layout)},
      {CONNECTIVITY, bytes_of(connectivity{1, {{0, 0, 0}}})},
      {EMBEDDED_METADATA, metadata(name)}};

  constexpr std::size_t table_start = offsetof(axlf, m_sections);
  const std::size_t data_start = table_start + (sections.size() * sizeof(axlf_section_header));
  std::string table;
  std::string data;
  for (const auto& [kind, contents] : sections) {
    table += bytes_of(axlf_section_header{kind, {}, data_start + data.size(), contents.size()});
    data += contents;
    data.resize((data.size() + 7) / 8 * 8);
  }

  axlf top{};
  std::memcpy(top.m_magic, "xclbin2", 8);
  top.m_signature_length = -1;
  top.m_header.m_length = data_start + data.size();
  top.m_header.m_numSections = static_cast<std::uint32_t>(sections.size());
  name.copy(reinterpret_cast<char*>(top.m_header.uuid), sizeof top.m_header.uuid);
  return bytes_of(top).substr(0, table_start) + table + data;
}
