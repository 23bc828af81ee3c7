/// @file
/// Textures and surfaces: hashes of what fetches give for seeded texels and coordinates, the edges of
/// surfaces, and the runtime's answers to wrong calls.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <vector>

#include "transcript.hpp"

uint32_t random_bits() {
  static uint64_t state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<uint32_t>(state >> 32);
}

/// Exact, so that every host computes the same.
double random_fraction() { return random_bits() / 4294967296.0; }

enum Fetch {
  plain_1d,
  plain_2d,
  plain_3d,
  layered_1d,
  layered_2d,
  cubemap,
  layered_cubemap,
  gather,
  by_level
};

template <class Texel>
__global__ void fetch(cudaTextureObject_t texture, Fetch how, const float4* coordinates, Texel* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [x, y, z, level] = coordinates[i];
  const int layer = i % 6 - 1;
  switch (how) {
    case plain_1d: results[i] = tex1D<Texel>(texture, x); break;
    case plain_2d: results[i] = tex2D<Texel>(texture, x, y); break;
    case plain_3d: results[i] = tex3D<Texel>(texture, x, y, z); break;
    case layered_1d: results[i] = tex1DLayered<Texel>(texture, x, layer); break;
    case layered_2d: results[i] = tex2DLayered<Texel>(texture, x, y, layer); break;
    case cubemap: results[i] = texCubemap<Texel>(texture, x, y, z); break;
    case layered_cubemap: results[i] = texCubemapLayered<Texel>(texture, x, y, z, layer); break;
    case gather: results[i] = tex2Dgather<Texel>(texture, x, y, 1); break;
    case by_level: results[i] = tex2DLod<Texel>(texture, x, y, level); break;
  }
}

constexpr auto to_device = cudaMemcpyHostToDevice;
constexpr auto to_host = cudaMemcpyDeviceToHost;
constexpr auto on_device = cudaMemcpyDeviceToDevice;
constexpr auto real = cudaChannelFormatKindFloat;
constexpr auto with_sign = cudaChannelFormatKindSigned;
constexpr auto no_sign = cudaChannelFormatKindUnsigned;
constexpr cudaChannelFormatDesc floats{32, 0, 0, 0, real}, bytes{8, 0, 0, 0, no_sign},
    ints{32, 0, 0, 0, with_sign};

cudaError_t copy_3d(cudaArray_t to, cudaPos corner, cudaExtent extent, cudaPitchedPtr from,
                    cudaMemcpyKind kind = to_device) {
  cudaMemcpy3DParms copy{};
  copy.dstArray = to;
  copy.dstPos = corner;
  copy.srcPtr = from;
  copy.extent = extent;
  copy.kind = kind;
  return cudaMemcpy3D(&copy);
}

/// Floats get exponents that are near enough for all to count in a sum, and a few corner values.
void fill_at_random(cudaArray_t array) {
  constexpr uint32_t corners[] = {0,           0x8000'0000, 0x7f80'0000, 0xff80'0000,
                                  0x7fc0'1234, 0x1234,      0x7f7f'ffff, 0x80'0000};
  cudaChannelFormatDesc format;
  cudaExtent extent;
  cudaArrayGetInfo(&format, &extent, nullptr, array);
  extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
  const size_t pitch = extent.width * (format.x + format.y + format.z + format.w) / 8;
  std::vector<uint32_t> words(pitch * extent.height * extent.depth / 4 + 1);
  for (uint32_t& word : words) {
    word = random_bits();
    if (format.f == real && format.x == 32)
      word =
          word % 29 == 0 ? corners[random_bits() % std::size(corners)] : (word & 0x87ff'ffff) | 0x4000'0000;
  }
  copy_3d(array, {}, extent, {words.data(), pitch, extent.width, extent.height});
}

/// Anywhere near the texture, or just where a texel or a weight changes, or a corner value.
float random_coordinate(size_t size, bool is_normalized) {
  constexpr float corners[] = {0,         -0.0F,  1,       -1,      NAN,   INFINITY,
                               -INFINITY, 1e-40F, -1e-40F, -1e-30F, 3e38F, -65536.25F};
  const uint32_t choice = random_bits() % 16;
  if (choice == 0) return corners[random_bits() % std::size(corners)];
  double texels =
      (choice % 2 == 0 ? random_fraction() : 3 * random_fraction() - 1) * std::max<size_t>(size, 1);
  if (choice < 9) texels = choice < 4 ? std::floor(texels) : (std::floor(texels * 256) + 0.5) / 256;
  const auto coordinate = static_cast<float>(is_normalized ? texels / std::max<size_t>(size, 1) : texels);
  return choice % 3 == 0 ? std::nextafter(coordinate, 0.0F) : coordinate;
}

/// Prints a hash of 256 fetches.
void show_fetches(const cudaResourceDesc& resource, cudaTextureDesc sampler, Fetch how, cudaExtent size,
                  bool gives_floats) {
  constexpr int count = 256;
  static float4* memory = nullptr;
  if (memory == nullptr) cudaMalloc(&memory, 2 * count * sizeof(float4));
  std::vector<float4> values(count);
  for (float4& at : values) {
    const auto around_zero = [] {
      return static_cast<float>(random_bits() % 4 == 0 ? 1 : 2 * random_fraction() - 1);
    };
    const bool is_normalized = sampler.normalizedCoords != 0;
    at = how == cubemap || how == layered_cubemap ? float4{around_zero(), -around_zero(), around_zero(), 0}
                                                  : float4{random_coordinate(size.width, is_normalized),
                                                           random_coordinate(size.height, is_normalized),
                                                           random_coordinate(size.depth, is_normalized),
                                                           static_cast<float>(6 * random_fraction() - 1)};
  }
  constexpr float border[] = {0.3F, -0.7F, 1.7F, 1e-6F};
  std::memcpy(sampler.borderColor, border, sizeof border);
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
  cudaMemcpy(memory, values.data(), count * sizeof(float4), to_device);
  if (gives_floats) {
    fetch<<<2, count / 2>>>(texture, how, memory, memory + count);
  } else {
    fetch<<<2, count / 2>>>(texture, how, memory, reinterpret_cast<int4*>(memory + count));
  }
  std::vector<uint32_t> words(4 * count);
  const cudaError_t error = cudaMemcpy(words.data(), memory + count, count * sizeof(float4), to_host);
  cudaDestroyTextureObject(texture);
  uint64_t hash = 0;
  for (const uint32_t word : words) hash = (hash + word) * 0x9e37'79b9'7f4a'7c15 + (hash >> 32);
  error == cudaSuccess ? std::printf(" %08x", static_cast<uint32_t>(hash >> 32))
                       : std::printf(" %s", cudaGetErrorName(error));
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  return resource;
}

/// Prints two lines, for point and linear filters. Each has the four address modes, and then two with
/// coordinates that are not normalized.
void show_samplers(const char* name, cudaChannelFormatDesc format, bool reads_normalized, Fetch how,
                   cudaExtent size, unsigned flags = 0) {
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &format, size, flags);
  fill_at_random(array);
  const bool gives_floats = format.f == real || reads_normalized;
  for (int filter = 0; filter <= (gives_floats ? 1 : 0); ++filter) {
    std::printf("%s, %zu x %zu x %zu, %d bits of kind %d%s, filter %d:", name, size.width, size.height,
                size.depth, format.x, format.f, reads_normalized ? " normalized" : "", filter);
    for (const int mode : {0, 1, 2, 3, 4, 7}) {
      cudaTextureDesc sampler{};
      for (cudaTextureAddressMode& axis : sampler.addressMode)
        axis = static_cast<cudaTextureAddressMode>(mode % 4);
      sampler.normalizedCoords = mode < 4;
      sampler.filterMode = static_cast<cudaTextureFilterMode>(filter);
      sampler.readMode = reads_normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
      show_fetches(resource_of(array), sampler, how, size, gives_floats);
    }
    std::puts("");
  }
  cudaFreeArray(array);
}

void formats() {
  for (const cudaChannelFormatKind kind : {real, with_sign, no_sign}) {
    for (int bits = kind == real ? 16 : 8; bits <= 32; bits *= 2) {
      for (int reads_normalized = 0; reads_normalized <= (kind != real && bits < 32); ++reads_normalized) {
        show_samplers("tex1D", {bits, 0, 0, 0, kind}, reads_normalized, plain_1d, {100, 0, 0});
        show_samplers("tex2D", {bits, bits, bits, bits, kind}, reads_normalized, plain_2d, {13, 7, 0});
        show_samplers("tex3D", {bits, bits, 0, 0, kind}, reads_normalized, plain_3d, {5, 9, 6});
        show_samplers("tex2Dgather", {bits, bits, 0, 0, kind}, reads_normalized, gather, {6, 11, 0},
                      cudaArrayTextureGather);
      }
    }
  }
}

void shapes() {
  show_samplers("tex1DLayered", floats, false, layered_1d, {11, 0, 3}, cudaArrayLayered);
  show_samplers("tex2DLayered", floats, false, layered_2d, {11, 5, 3}, cudaArrayLayered);
  show_samplers("texCubemap", floats, false, cubemap, {37, 37, 6}, cudaArrayCubemap);
  show_samplers("texCubemapLayered", floats, false, layered_cubemap, {9, 9, 18},
                cudaArrayCubemap | cudaArrayLayered);
  // The precision of normalized coordinates depends on the size.
  for (const size_t size : {8192, 8193, 16384, 16385, 40001, 70001})
    show_samplers("tex1D", floats, false, plain_1d, {size, 0, 0});
  show_samplers("tex2D", floats, false, plain_2d, {3, 9001, 0});
  show_samplers("tex3D", floats, false, plain_3d, {3, 1, 9001});
  show_samplers("tex3D", floats, false, plain_3d, {3001, 3, 3});
}

void mipmaps() {
  constexpr cudaExtent size{37, 20, 0};
  constexpr int levels = 5;
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &floats, size, levels);
  for (int level = 0; level < levels; ++level) {
    cudaArray_t array = nullptr;
    cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
    fill_at_random(array);
  }
  for (const Fetch how : {by_level, plain_2d}) {
    for (const float bias : {0.0F, 0.3F, -0.7F}) {
      std::printf("%s with a bias of %g:", how == by_level ? "tex2DLod" : "tex2D", bias);
      for (int filters = 0; filters < 4; ++filters) {
        cudaTextureDesc sampler{};
        sampler.normalizedCoords = 1;
        sampler.filterMode = static_cast<cudaTextureFilterMode>(filters % 2);
        sampler.mipmapFilterMode = static_cast<cudaTextureFilterMode>(filters / 2);
        sampler.mipmapLevelBias = bias;
        sampler.minMipmapLevelClamp = bias < 0 ? 0.7F : 0;
        sampler.maxMipmapLevelClamp = bias < 0 ? 2.6F : 9;
        show_fetches(resource, sampler, how, size, true);
      }
      std::puts("");
    }
  }
}

char pageable[1024];
char* device;
cudaArray_t array, line, plane, volume, layers;
cudaTextureObject_t texture;
cudaSurfaceObject_t surface;

void set_up() {
  cudaMalloc(&device, 4096);
  cudaMemset(device, 7, 4096);
  cudaMallocArray(&line, &ints, 7, 0, cudaArraySurfaceLoadStore);
  cudaMallocArray(&plane, &ints, 7, 4, cudaArraySurfaceLoadStore);
  cudaMalloc3DArray(&volume, &ints, {7, 4, 3}, cudaArraySurfaceLoadStore);
  cudaMalloc3DArray(&layers, &ints, {7, 4, 3}, cudaArraySurfaceLoadStore | cudaArrayLayered);
  for (cudaArray_t each : {line, plane, volume, layers}) fill_at_random(each);
}

cudaError_t make_surface(cudaResourceDesc resource) { return cudaCreateSurfaceObject(&surface, &resource); }

cudaError_t make_texture(cudaResourceDesc resource, int filter = 0, int read_mode = 0, int address_mode = 1) {
  cudaTextureDesc sampler{};
  std::memcpy(&sampler.filterMode, &filter, sizeof filter);
  std::memcpy(&sampler.readMode, &read_mode, sizeof read_mode);
  std::memcpy(&sampler.addressMode[0], &address_mode, sizeof address_mode);
  return cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
}

template <class Body>
__global__ void evaluate(Body body, uint64_t object, int x, int y, int z, long long* result) {
  *result = body(object, x, y, z);
}

/// Prints what one thread gets.
template <class Body>
void show_value(uint64_t object, int x, int y = 0, int z = 0) {
  evaluate<<<1, 1>>>(Body(), object, x, y, z, reinterpret_cast<long long*>(device + 2048));
  long long result = 0;
  const cudaError_t launch = cudaGetLastError();
  const cudaError_t error =
      launch != cudaSuccess ? launch : cudaMemcpy(&result, device + 2048, sizeof result, to_host);
  error == cudaSuccess ? std::printf(" %llx", result) : std::printf(" %s", cudaGetErrorName(error));
}

/// Defines a Body.
#define BODY(Name, ...)                                                                                 \
  struct Name {                                                                                         \
    __device__ long long operator()(uint64_t object, int x, int y, int z) const { return __VA_ARGS__; } \
  }

template <class T, cudaSurfaceBoundaryMode mode>
BODY(Read2D, surf2Dread<T>(object, x, y, mode));
template <cudaSurfaceBoundaryMode mode>
BODY(Write2D, surf2Dwrite(x + y, object, x, y, mode), 0);
template <cudaSurfaceBoundaryMode mode>
BODY(Read3D, surf3Dread<int>(object, x, y, z, mode));
template <cudaSurfaceBoundaryMode mode>
BODY(ReadLayer, surf2DLayeredread<int>(object, x, y, z, mode));
BODY(Read1D, surf1Dread<int>(object, x));
BODY(FetchIndex, tex1Dfetch<int>(object, x));

template <cudaSurfaceBoundaryMode mode>
void surface_edges() {
  set_up();
  make_surface(resource_of(plane));
  for (const int y : {-1, 1, 4}) {
    for (const int x : {-8, 8, 24, 32}) {
      show_value<Read2D<int, mode>>(surface, x, y);
      show_value<Read2D<unsigned char, mode>>(surface, x + 1, y);
    }
    std::puts("");
  }
  for (const int x : {-8, 8, 24, 32}) show_value<Read2D<long long, mode>>(surface, x, 1);
  std::puts("");
  show_value<Write2D<mode>>(surface, 400, 1);
  show_value<Write2D<mode>>(surface, 8, -1);
  show_value<Read2D<int, mode>>(surface, 24, 1);
  show_value<Read2D<int, mode>>(surface, 8, 0);
  std::puts("");
  make_surface(resource_of(volume));
  for (const int z : {-1, 1, 3}) show_value<Read3D<mode>>(surface, 4, 1, z);
  std::puts("");
  make_surface(resource_of(layers));
  for (const int layer : {-1, 1, 3, 65537}) show_value<ReadLayer<mode>>(surface, 4, 1, layer);
  std::puts("");
}

template <class Body, int x, int y>
void surface_fault() {
  set_up();
  make_surface(resource_of(plane));
  show_value<Body>(surface, x, y);
  std::puts("");
}

cudaResourceDesc linear(void* memory, size_t size, cudaChannelFormatDesc format = ints) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, format, size};
  return resource;
}

cudaResourceDesc pitched(void* memory, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {memory, floats, width, height, pitch};
  return resource;
}

struct Size {
  __device__ long long operator()(uint64_t object, int axis, int, int) const {
    int size = 0;
    if (axis == 0) asm("txq.width.b32 %0, [%1];" : "=r"(size) : "l"(object));
    if (axis == 1) asm("txq.height.b32 %0, [%1];" : "=r"(size) : "l"(object));
    if (axis == 2) asm("txq.depth.b32 %0, [%1];" : "=r"(size) : "l"(object));
    return size;
  }
};

void sizes() {
  set_up();
  make_surface(resource_of(line));
  show_value<Read1D>(surface, 24);
  make_texture(linear(device, 15));
  for (const int index : {-1, 0, 2, 3, 4}) show_value<FetchIndex>(texture, index);
  std::puts("");
  for (const cudaResourceDesc& resource : {linear(device, 20), resource_of(line), resource_of(plane),
                                           resource_of(volume), resource_of(layers)}) {
    make_texture(resource);
    for (int axis = 0; axis < 3; ++axis) show_value<Size>(texture, axis);
    std::puts("");
  }
}

cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent = {4, 4, 0}, unsigned flags = 0) {
  return cudaMalloc3DArray(&array, &format, extent, flags);
}

void wrong_calls() {
  set_up();
  SHOW(allocate({8, 8, 8, 0, no_sign}));
  SHOW(allocate({8, 16, 0, 0, no_sign}));
  SHOW(allocate({8, 0, 0, 0, real}));
  SHOW(allocate({0, 0, 0, 0, cudaChannelFormatKindNone}));
  SHOW(allocate(bytes, {0, 4, 4}));
  SHOW(allocate(bytes, {4, 0, 4}));
  SHOW(allocate(bytes, {131073, 0, 0}));
  SHOW(allocate(bytes, {4, 4, 0}, cudaArrayLayered));
  SHOW(allocate(bytes, {4, 4, 2049}, cudaArrayLayered));
  SHOW(allocate(bytes, {4, 5, 6}, cudaArrayCubemap));
  SHOW(allocate(bytes, {4, 4, 12}, cudaArrayCubemap));
  SHOW(allocate(bytes, {4, 4, 4}, cudaArrayTextureGather));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaFree(plane));

  SHOW(cudaMemcpy2DToArray(plane, 0, 0, pageable, 64, 32, 4, to_device));
  SHOW(cudaMemcpy2DToArray(plane, 0, 1, pageable, 28, 28, 4, to_device));
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, pageable, 7, 28, 4, to_device));
  SHOW(cudaMemcpy2DToArray(plane, 1, 0, pageable, 28, 7, 4, to_device));
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, pageable, 28, 28, 4, to_host));
  SHOW(cudaMemcpy2DToArray(plane, 0, 0, pageable, 28, 28, 4, on_device));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, pageable, 28, 28, 4, to_device));
  SHOW(cudaMemcpy2DFromArray(pageable, 28, plane, 0, 0, 28, 4, to_device));
  SHOW(cudaMemcpy2DArrayToArray(plane, 0, 1, line, 4, 0, 24, 1, on_device));
  SHOW(cudaMemcpy2DFromArray(pageable, 28, plane, 0, 1, 28, 1, to_host));
  VALUE(pageable[5]);
  SHOW(copy_3d(volume, {}, {28, 4, 3}, {pageable, 28, 7, 4}));
  SHOW(copy_3d(volume, {1, 0, 0}, {7, 4, 3}, {pageable, 28, 7, 4}));
  SHOW(copy_3d(volume, {1, 0, 0}, {6, 4, 3}, {pageable, 28, 7, 4}));
  SHOW(copy_3d(volume, {}, {7, 4, 3}, {pageable, 7, 7, 4}));
  SHOW(copy_3d(volume, {}, {7, 4, 3}, {pageable, 28, 7, 2}));
  SHOW(copy_3d(volume, {}, {7, 4, 3}, {pageable, 28, 7, 4}, to_host));

  SHOW(make_texture(resource_of(nullptr)));
  SHOW(make_texture(resource_of(plane), cudaFilterModeLinear));
  SHOW(make_texture(resource_of(plane), cudaFilterModePoint, cudaReadModeNormalizedFloat));
  SHOW(make_texture(linear(device, 64, floats), cudaFilterModePoint, cudaReadModeNormalizedFloat));
  SHOW(make_texture(linear(device, 64, floats), 2));
  SHOW(make_texture(resource_of(plane), 0, 0, 4));
  SHOW(make_texture(linear(device + 256, 64)));
  SHOW(make_texture(linear(device + 512, 64)));
  SHOW(make_texture(linear(nullptr, 64)));
  SHOW(make_texture(linear(device, 1 << 24)));
  SHOW(make_texture(linear(device, 64, {})));
  SHOW(make_texture(pitched(device, 4, 4, 16)));
  SHOW(make_texture(pitched(device, 4, 4, 32)));
  SHOW(make_texture(pitched(device + 32, 4, 4, 32)));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(make_surface(linear(device, 64)));
}

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  PLAY(formats);
  PLAY(shapes);
  PLAY(mipmaps);
  PLAY(sizes);
  PLAY(surface_edges<cudaBoundaryModeClamp>);
  PLAY(surface_edges<cudaBoundaryModeZero>);
  play("a read outside", surface_fault<Read2D<int, cudaBoundaryModeTrap>, 28, 0>);
  play("a write outside", surface_fault<Write2D<cudaBoundaryModeTrap>, 0, 4>);
  play("misaligned, in trap mode", surface_fault<Read2D<int, cudaBoundaryModeTrap>, 5, 1>);
  play("misaligned, in clamp mode", surface_fault<Write2D<cudaBoundaryModeClamp>, 5, 1>);
  play("misaligned and outside, in zero mode", surface_fault<Read2D<int, cudaBoundaryModeZero>, 401, 1>);
  PLAY(wrong_calls);
}
