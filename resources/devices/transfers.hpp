// Every copy between the host and a device goes through here, and is counted.
#pragma once

#include <ec/device.hpp>

namespace ec::detail {

void upload(device& target, void* block, std::size_t offset, const void* from, std::size_t bytes);
void download(device& source, void* block, std::size_t offset, void* to, std::size_t bytes);
const void* map_result(device& source, void* block, std::size_t bytes);

}  // namespace ec::detail
