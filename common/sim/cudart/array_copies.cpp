/// @file
/// Copies to and from CUDA arrays. Their offsets and widths count bytes; only cudaMemcpy3D's count texels.
#include "sim/host/arrays.hpp"
#include "sim/host/transfer.hpp"

namespace warpschool::sim {
namespace {

/// One side of a copy: a corner in an array's first slice, or else plain memory.
struct CopySide {
  std::optional<cudaArray_const_t> array;
  size_t x = 0;
  size_t y = 0;
  Rows memory;

  static CopySide plain(const void* start, size_t pitch = 0) { return {.memory = {start, pitch}}; }

  /// @throws Failure unless so many rows fit.
  [[nodiscard]] Rows rows(Extent extent) const {
    if (!array) return memory;
    const Image& image = array_of(*array).image;
    const size_t height = image.size[1];
    if (x > image.pitch || extent.width > image.pitch - x || y > height || extent.rows > height - y) {
      throw Failure{
          cudaErrorInvalidValue,
          fmt::format("the array has {} of {}, and the call asks for {} of {}, from byte {} of row {}",
                      counted(height, "row"), counted(image.pitch, "byte"), extent.rows, extent.width, x, y)};
    }
    return {reinterpret_cast<void*>(image.row_address(y, 0) + x), image.pitch};
  }

  /// As rows(), for a run of bytes that goes on from the end of one row to the start of the next.
  [[nodiscard]] Rows run(size_t bytes) const {
    if (!array) return memory;
    const Rows first = rows({0, 1});
    const size_t room = (array_of(*array).image.size[1] - y) * first.pitch - x;
    if (bytes > room) {
      throw Failure{cudaErrorInvalidValue, fmt::format("the array has room for {}, and the call asks for {}",
                                                       counted(room, "byte"), bytes)};
    }
    return {first.start};
  }
};

void require_array_direction(const CopySide& to, const CopySide& from, cudaMemcpyKind kind) {
  const bool is_to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const bool is_from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  if ((to.array && is_to_host) || (from.array && is_from_host))
    throw Failure{cudaErrorInvalidMemcpyDirection, "the direction must have the array on the device's side"};
}

/// A call that takes no stream is not asynchronous.
cudaError_t copy_rectangle(const char* name, const CopySide& to, const CopySide& from, Extent extent,
                           cudaMemcpyKind kind, std::optional<cudaStream_t> stream = std::nullopt) {
  return api(name, [&](const Actor& call) {
    require_array_direction(to, from, kind);
    if (extent.width == 0 || extent.rows == 0) return;
    copy(call, to.rows(extent), from.rows(extent), extent, kind, stream.value_or(nullptr),
         stream.has_value());
  });
}

cudaError_t copy_run(const char* name, const CopySide& to, const CopySide& from, size_t bytes,
                     cudaMemcpyKind kind, std::optional<cudaStream_t> stream = std::nullopt) {
  return api(name, [&](const Actor& call) {
    require_array_direction(to, from, kind);
    if (bytes == 0) return;
    copy(call, to.run(bytes), from.run(bytes), {bytes}, kind, stream.value_or(nullptr), stream.has_value());
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t rows, cudaMemcpyKind kind) {
  return copy_rectangle(__func__, {to, x, y}, CopySide::plain(from, pitch), {width, rows}, kind);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t rows, cudaMemcpyKind kind) {
  return copy_rectangle(__func__, CopySide::plain(to, pitch), {from, x, y}, {width, rows}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t width, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_rectangle(__func__, {to, x, y}, CopySide::plain(from, pitch), {width, rows}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_rectangle(__func__, CopySide::plain(to, pitch), {from, x, y}, {width, rows}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                     size_t from_x, size_t from_y, size_t width, size_t rows,
                                     cudaMemcpyKind kind) {
  return copy_rectangle(__func__, {to, to_x, to_y}, {from, from_x, from_y}, {width, rows}, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_run(__func__, {to, x, y}, CopySide::plain(from), bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_run(__func__, CopySide::plain(to), {from, x, y}, bytes, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(__func__, {to, x, y}, CopySide::plain(from), bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(__func__, CopySide::plain(to), {from, x, y}, bytes, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  return copy_run(__func__, {to, to_x, to_y}, {from, from_x, from_y}, bytes, kind);
}

}  // extern "C"

}  // namespace warpschool::sim
