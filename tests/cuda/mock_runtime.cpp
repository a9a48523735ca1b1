#include "tests/cuda/mock_runtime.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

mock_cuda::machine& mock_cuda::state = *new mock_cuda::machine;
using mock_cuda::state;

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) { return *count = 2, cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { return *device = state.current, cudaSuccess; }
cudaError_t cudaSetDevice(int device) { return state.current = device, cudaSuccess; }
cudaError_t cudaGetLastError() { return std::exchange(state.last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return state.last_error; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "injected"; }
const char* cudaGetErrorName(cudaError_t /*error*/) { return "mock"; }
cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return *stream = reinterpret_cast<cudaStream_t>(&state), cudaSuccess;
}
cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  std::snprintf(properties->name, sizeof properties->name, "Mock GPU %d", device);
  properties->major = device == 0 ? 7 : 9;
  properties->minor = device == 0 ? 5 : 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char* address, int size, int device) {
  std::snprintf(address, static_cast<std::size_t>(size), "0000:f%d:00.0", device);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = state.free_bytes.at(static_cast<std::size_t>(state.current));
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** block, size_t size) {
  if (state.failing == __func__) return cudaErrorMemoryAllocation;
  *block = std::malloc(size);
  state.blocks[*block] = state.current;
  return cudaSuccess;
}

cudaError_t cudaFree(void* block) {
  state.blocks.erase(block);
  std::free(block);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const auto found = state.blocks.find(address);
  attributes->type =
      found != state.blocks.end() ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
  attributes->device = found != state.blocks.end() ? found->second : -2;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (state.failing == (kind == cudaMemcpyHostToDevice ? "upload" : "download"))
    return cudaErrorUnknown;
  std::memcpy(to, from, size);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  return state.failing == __func__ ? cudaErrorIllegalAddress : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t /*shared*/, cudaStream_t stream) {
  if (state.failing == __func__) return cudaErrorLaunchFailure;
  state.threads = std::size_t{grid.x} * block.x;
  state.stream = stream;
  state.kernels.at(kernel)(arguments);
  return cudaSuccess;
}

}  // extern "C"
