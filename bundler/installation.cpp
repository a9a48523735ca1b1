#include "bundler/installation.hpp"

#include "bundler/config.hpp"

namespace ec::bundler {
namespace {

namespace fs = std::filesystem;

fs::path beside_tool(const fs::path& relative) {
  std::error_code ignored;
  return (fs::read_symlink("/proc/self/exe", ignored).parent_path() / relative).lexically_normal();
}

}  // namespace

fs::path own_headers() {
  const fs::path installed = beside_tool(EC_INCLUDE_FROM_BIN);
  return fs::exists(installed / "ec/bundle.hpp") ? installed : EC_SOURCE_INCLUDE_DIR;
}

fs::path tool_module(const std::string& directory, const std::string& file) {
  const fs::path built = beside_tool("..") / directory / file;
  return fs::exists(built) ? built : beside_tool(EC_LIB_FROM_BIN) / "ecbundle" / file;
}

}  // namespace ec::bundler
