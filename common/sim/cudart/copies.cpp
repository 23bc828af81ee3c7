/// @file
/// The many spellings of cudaMemcpy and cudaMemset.
#include "sim/host/registry.hpp"
#include "sim/host/transfer.hpp"

namespace warpschool::sim {
namespace {

cudaError_t copy_to_symbol(const char* name, const void* symbol, const void* from, size_t bytes,
                           size_t offset, cudaMemcpyKind kind, cudaStream_t stream, bool is_async) {
  return api(name, [&](const Actor& call) {
    if (bytes != 0)
      copy(call, {symbol_as_destination(symbol, offset, kind)}, {from}, {bytes}, kind, stream, is_async);
  });
}

cudaError_t copy_from_symbol(const char* name, void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, cudaStream_t stream, bool is_async) {
  return api(name, [&](const Actor& call) {
    if (bytes != 0)
      copy(call, {to}, {symbol_as_source(symbol, offset, kind)}, {bytes}, kind, stream, is_async);
  });
}

cudaError_t fill_volume(const char* name, cudaPitchedPtr volume, int value, cudaExtent extent,
                        cudaStream_t stream, bool is_async) {
  return api(name, [&](const Actor& call) {
    for (size_t z = 0; z < extent.depth; ++z)
      fill(call, slice_of(volume, {}, z), value, {extent.width, extent.height}, stream, is_async);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api(__func__, [&](const Actor& call) { copy(call, {to}, {from}, {bytes}, kind, nullptr, false); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) { copy(call, {to}, {from}, {bytes}, kind, stream, true); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t rows, cudaMemcpyKind kind) {
  return api(__func__, [&](const Actor& call) {
    copy(call, {to, to_pitch}, {from, from_pitch}, {width, rows}, kind, nullptr, false);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) {
    copy(call, {to, to_pitch}, {from, from_pitch}, {width, rows}, kind, stream, true);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* wanted) {
  return api(__func__, [&](const Actor& call) { copy_volume(call, given(wanted), nullptr, false); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* wanted, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) { copy_volume(call, given(wanted), stream, true); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(__func__, symbol, from, bytes, offset, kind, nullptr, false);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(__func__, symbol, from, bytes, offset, kind, stream, true);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(__func__, to, symbol, bytes, offset, kind, nullptr, false);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(__func__, to, symbol, bytes, offset, kind, stream, true);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api(__func__,
             [&](const Actor&) { give(pointer, reinterpret_cast<void*>(variable_at(symbol).address)); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__, [&](const Actor&) { give(bytes, variable_at(symbol).size); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return api(__func__, [&](const Actor& call) { fill(call, {to}, value, {bytes}, nullptr, false); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) { fill(call, {to}, value, {bytes}, stream, true); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t rows) {
  return api(__func__, [&](const Actor& call) {
    fill(call, {to, pitch}, value, {width, rows}, nullptr, false);
  });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t rows,
                              cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) {
    fill(call, {to, pitch}, value, {width, rows}, stream, true);
  });
}

cudaError_t cudaMemset3D(cudaPitchedPtr volume, int value, cudaExtent extent) {
  return fill_volume(__func__, volume, value, extent, nullptr, false);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr volume, int value, cudaExtent extent, cudaStream_t stream) {
  return fill_volume(__func__, volume, value, extent, stream, true);
}

}  // extern "C"

}  // namespace warpschool::sim
