#include "tests/xrt/xclbin_writer.hpp"

#include <xclbin.h>

#include <cstddef>
#include <cstring>
#include <sstream>

namespace {

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// XRT's tables are a count and then, suitably aligned, that many rows.
template <class Row>
std::string table_of(const std::vector<Row>& rows) {
  std::string bytes = bytes_of(static_cast<std::int32_t>(rows.size()));
  bytes.resize(std::max(bytes.size(), alignof(Row)));
  for (const Row& row : rows) bytes += bytes_of(row);
  return bytes;
}

std::string metadata(const std::vector<kernel_signature>& kernels) {
  std::ostringstream xml;
  xml << "<project><platform><device><core>";
  for (const auto& [name, parameters] : kernels) {
    xml << "<kernel name='" << name << "'>";
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const char* size = parameters[i] == "float" ? "0x4" : "0x8";
      xml << "<arg name='a" << i << "' id='" << i << "' addressQualifier='"
          << parameters[i].ends_with('*') << "' offset='0x" << i + 1 << "0' size='" << size
          << "' hostSize='" << size << "' type='" << parameters[i] << "'/>";
    }
    xml << "</kernel>";
  }
  xml << "</core></device></platform></project>";
  return xml.str();
}

}  // namespace

std::string make_xclbin(const std::vector<kernel_signature>& kernels) {
  mem_topology memory{};
  memory.m_count = 1;
  memory.m_mem_data[0].m_type = MEM_DDR4;
  memory.m_mem_data[0].m_used = 1;
  memory.m_mem_data[0].m_size = 1 << 20;
  std::memcpy(memory.m_mem_data[0].m_tag, "bank0", 6);

  std::vector<ip_data> units;
  std::vector<connection> wires;
  for (const auto& [name, parameters] : kernels) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (!parameters[i].ends_with('*')) continue;
      wires.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(units.size()), 0});
    }
    ip_data& unit = units.emplace_back();
    unit.m_type = IP_KERNEL;
    unit.m_base_address = units.size() << 16;
    (name + ":" + name + "_1").copy(reinterpret_cast<char*>(unit.m_name), 63);
  }

  const std::vector<std::pair<axlf_section_kind, std::string>> sections{
      {MEM_TOPOLOGY, bytes_of(memory)},
      {IP_LAYOUT, table_of(units)},
      {CONNECTIVITY, table_of(wires)},
      {EMBEDDED_METADATA, metadata(kernels)}};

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
  kernels[0].name.copy(reinterpret_cast<char*>(top.m_header.uuid), sizeof top.m_header.uuid);
  return bytes_of(top).substr(0, table_start) + table + data;
}
