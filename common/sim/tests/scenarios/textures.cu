/// @file
/// Faults in the use of textures and surfaces.
#include "scenario.hpp"
#include "sim/hooks.h"

constexpr int width = 8;
constexpr int height = 4;

/// An array of floats, of which so many rows are filled with ones.
cudaArray_t new_array(int filled_rows = height, unsigned flags = cudaArraySurfaceLoadStore) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const std::vector<float> ones(width * (height + 1), 1);
  constexpr size_t row = width * sizeof(float);
  constexpr auto up = cudaMemcpyHostToDevice;
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &format, width, height, flags);
  cudaMemcpy2DToArray(array, 0, 0, ones.data(), row, row, filled_rows, up);  // blame: copy_too_tall
  return array;
}

cudaResourceDesc on_array(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  return resource;
}

cudaResourceDesc on_buffer(void* memory, size_t count,
                           cudaChannelFormatDesc format = cudaCreateChannelDesc<float>()) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, format, count * sizeof(float)};
  return resource;
}

cudaTextureObject_t new_texture(cudaResourceDesc on, cudaTextureFilterMode filter = cudaFilterModePoint) {
  cudaTextureDesc how{};
  how.filterMode = filter;
  cudaTextureObject_t made = 0;
  cudaCreateTextureObject(&made, &on, &how, nullptr);  // blame: off_by_four filtered_integers leaked grows
  return made;
}

cudaSurfaceObject_t new_surface(cudaArray_t array) {
  const cudaResourceDesc resource = on_array(array);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &resource);  // blame: no_surface_flag
  return surface;
}

__global__ void sample(cudaTextureObject_t texture, float y, float* out) {
  // clang-format off
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5F, y);  // blame: no_object surface_as_texture destroyed destroyed_early freed_array wrong_shape unwritten_row unwritten_neighbour copy_in_flight
  // clang-format on
}

std::vector<float> sample_row(cudaTextureObject_t texture, float y = 0.5F) {
  auto* out = unwritten<float>(width);
  sample<<<1, width>>>(texture, y, out);
  return on_host(out, width);
}

SCENARIO(sampled, "pass") {
  EXPECT(sample_row(new_texture(on_array(new_array()))) == std::vector<float>(width, 1));
}
SCENARIO(no_object, "bad-pointer") { sample_row(0); }
// says: that is the surface object
SCENARIO(surface_as_texture, "bad-pointer") { sample_row(new_surface(new_array())); }
// says: This object needs tex1Dfetch
SCENARIO(wrong_shape, "bad-pointer") { sample_row(new_texture(on_buffer(filled<float>(32), 32))); }

SCENARIO(destroyed, "bad-pointer") {
  const cudaTextureObject_t texture = new_texture(on_array(new_array()));
  cudaDestroyTextureObject(texture);  // blame: destroyed
  sample_row(texture);
}

void launch_and_destroy(bool waits) {
  const cudaTextureObject_t texture = new_texture(on_array(new_array()));
  sample<<<1, width>>>(texture, 0, unwritten<float>(width));
  if (waits) cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);  // blame: destroyed_early
}
SCENARIO(destroyed_early, "warning:bad-pointer") { launch_and_destroy(false); }
SCENARIO(destroyed_after_wait, "pass") { launch_and_destroy(true); }

SCENARIO(freed_array, "bad-pointer") {
  cudaArray_t array = new_array();
  const cudaTextureObject_t texture = new_texture(on_array(array));
  cudaFreeArray(array);  // blame: freed_array
  sample_row(texture);
}

// says: texel [3][0] of the CUDA array
SCENARIO(unwritten_row, "uninitialized-read") { sample_row(new_texture(on_array(new_array(3))), 3.5F); }
SCENARIO(unwritten_neighbour, "uninitialized-read") {
  sample_row(new_texture(on_array(new_array(3)), cudaFilterModeLinear), 2.75F);
}
SCENARIO(neighbour_has_no_weight, "pass") {
  sample_row(new_texture(on_array(new_array(3)), cudaFilterModeLinear), 2.5F);
}

void refill_and_sample(bool is_in_one_stream) {
  cudaArray_t array = new_array();
  const auto* row = filled<float>(width);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  constexpr auto kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy2DToArrayAsync(array, 0, 0, row, 32, 32, 1, kind, stream);  // blame: copy_in_flight
  sample<<<1, width, 0, is_in_one_stream ? stream : nullptr>>>(new_texture(on_array(array)), 0,
                                                               unwritten<float>(width));
}
SCENARIO(copy_in_flight, "data-race") { refill_and_sample(false); }
SCENARIO(copy_in_one_stream, "pass") { refill_and_sample(true); }

// says: the array has 4 rows of 32 bytes
SCENARIO(copy_too_tall, "api-error") { new_array(height + 1); }
// says: textureAlignment
SCENARIO(off_by_four, "api-error") { new_texture(on_buffer(filled<float>(64) + 1, 32)); }
// says: cudaErrorInvalidFilterSetting
SCENARIO(filtered_integers, "api-error") {
  new_texture(on_buffer(filled(32), 32, cudaCreateChannelDesc<int>()), cudaFilterModeLinear);
}

SCENARIO(leaked, "warning:leak") {
  for (int frame = 0; frame < 4; ++frame) sample_row(new_texture(on_array(new_array())));
}
SCENARIO(destroyed_each_time, "pass") {
  for (int frame = 0; frame < 4; ++frame) cudaDestroyTextureObject(new_texture(on_array(new_array())));
}

/// Makes a texture in each of three calls, as a lesson's `solve` might.
void make_in_each_call(bool destroys) {
  cudaArray_t array = new_array();
  for (int call = 0; call < 3; ++call) {
    warpsim_begin_call(1, call > 0);
    const cudaTextureObject_t texture = new_texture(on_array(array));
    if (destroys) cudaDestroyTextureObject(texture);
    warpsim_end_call();
  }
}
// says: each call leaks 1 texture object
SCENARIO(grows, "leak") { make_in_each_call(false); }
SCENARIO(does_not_grow, "pass") { make_in_each_call(true); }

/// Each block reads its own part of the texture, and writes the part that is `shift` further on.
__global__ void double_values(cudaTextureObject_t texture, float* out, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float value = tex1Dfetch<float>(texture, i);  // blame: other_block_writes short_buffer wrong_type
  out[i + shift] = 2 * value;                         // blame: other_block_writes
}

void double_into_itself(int blocks, int shift) {
  const int count = 32 * blocks + shift;
  auto* values = filled<float>(count, 1);
  double_values<<<blocks, 32>>>(new_texture(on_buffer(values, count)), values, shift);
  EXPECT(on_host(values, count).back() >= 2);
}
SCENARIO(other_block_writes, "data-race") { double_into_itself(2, 32); }
SCENARIO(each_overwrites_its_own, "pass") { double_into_itself(1000, 0); }

SCENARIO(short_buffer, "out-of-bounds") {
  double_values<<<1, 32>>>(new_texture(on_buffer(filled<float>(31), 32)), filled<float>(32), 0);
}
SCENARIO(zero_past_the_end, "pass") {
  auto* out = unwritten<float>(32);
  double_values<<<1, 32>>>(new_texture(on_buffer(filled<float>(31, 1), 31)), out, 0);
  EXPECT(on_host(out, 32).back() == 0);
}
SCENARIO(wrong_type, "warning:api-error") {
  double_values<<<1, 32>>>(new_texture(on_buffer(filled(32), 32, cudaCreateChannelDesc<int>())),
                           filled<float>(32), 0);
}

__global__ void write_then_fetch(cudaTextureObject_t texture, float* written, float* out) {
  written[threadIdx.x] = 5;  // blame: stale_cache
  __syncthreads();
  out[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x);  // blame: stale_cache
}
// says: Textures and surfaces
SCENARIO(stale_cache, "data-race") {
  auto* values = filled<float>(32);
  write_then_fetch<<<1, 32>>>(new_texture(on_buffer(values, 32)), values, filled<float>(32));
}
SCENARIO(writes_other_memory, "pass") {
  write_then_fetch<<<1, 32>>>(new_texture(on_buffer(filled<float>(32), 32)), filled<float>(32),
                              filled<float>(32));
}

template <cudaSurfaceBoundaryMode mode>
__global__ void paint(cudaSurfaceObject_t surface, int step) {
  const int x = threadIdx.x * step;
  surf2Dwrite(3.0F, surface, x, blockIdx.x, mode);  // blame: x_in_texels past_last_row clamped_onto_one
}

template <cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap>
void paint_rows(int rows, int step = sizeof(float)) {
  cudaArray_t array = new_array(0);
  paint<mode><<<rows, width>>>(new_surface(array), step);
  if (cudaDeviceSynchronize() != cudaSuccess) return;
  EXPECT(sample_row(new_texture(on_array(array)), height - 0.5F) == std::vector<float>(width, 3));
}
SCENARIO(painted, "pass") { paint_rows(height); }
// says: counts bytes
SCENARIO(x_in_texels, "misaligned") { paint_rows(height, 1); }
// says: y = 4, but the surface has only x < 32, y < 4
SCENARIO(past_last_row, "out-of-bounds") { paint_rows(height + 1); }
SCENARIO(ignored_past_last_row, "pass") { paint_rows<cudaBoundaryModeZero>(height + 1); }
SCENARIO(clamped_onto_one, "data-race") { paint_rows<cudaBoundaryModeClamp>(height + 1); }
SCENARIO(no_surface_flag, "warning:api-error") { new_surface(new_array(height, 0)); }

__global__ void shift_left(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  const int x = threadIdx.x * sizeof(float);
  const auto right = surf2Dread<float>(from, x + 4, 0, cudaBoundaryModeZero);  // blame: shifted_in_place
  surf2Dwrite(right, to, x, 0);                                                // blame: shifted_in_place
}
SCENARIO(shifted_in_place, "data-race") {
  const cudaSurfaceObject_t surface = new_surface(new_array());
  shift_left<<<1, width>>>(surface, surface);
}
SCENARIO(shifted_into_another, "pass") {
  shift_left<<<1, width>>>(new_surface(new_array()), new_surface(new_array(0)));
}
