/// @file
/// Compares the simulator's approximations with a GPU's, for every argument of 32 bits.
#include <atomic>
#include <thread>
#include <vector>

#include "instructions.cuh"
#include "sim/instructions/approximations.hpp"

using namespace warpschool::sim;
using namespace warpschool::sim::approximate;

constexpr uint32_t chunk_size = 1 << 22;
constexpr uint64_t every_argument = uint64_t{1} << 32;
constexpr uint64_t some_pairs = 1 << 28;

/// The bits of one case's operands.
struct Operands {
  uint32_t a;
  uint32_t b;
};

/// The first 2^28 cases spread `a` over all floats, and 2^32 visit each once. `b` is a hash of `a`.
__host__ __device__ Operands operands_of(uint32_t number) {
  const uint32_t a = number << 4 | (number + (number >> 28)) % 16;
  const uint32_t mixed = a * 0x9e3779b1;
  return {a, (mixed ^ mixed >> 15) * 0x85ebca6b};
}

/// Computes the chunk of cases that starts at `first`.
template <class Instruction>
__global__ void compute_chunk(Instruction instruction, uint32_t first, uint32_t* results) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [a, b] = operands_of(first + i);
  results[i] = instruction(a, b);
}

/// A float's bits, with the one NaN that a GPU gives.
uint32_t result_bits(float value) { return std::isnan(value) ? 0x7fffffff : std::bit_cast<uint32_t>(value); }

/// @name What the simulator gives, for each kind of function
/// @{
uint32_t simulate(float (*function)(float), Operands operands) {
  return result_bits(function(std::bit_cast<float>(operands.a)));
}

uint32_t simulate(float (*function)(float, float), Operands operands) {
  return result_bits(function(std::bit_cast<float>(operands.a), std::bit_cast<float>(operands.b)));
}

uint32_t simulate(double (*function)(double), Operands operands) {
  const uint64_t argument = uint64_t{operands.a} << 32 | operands.b;
  const auto result = std::bit_cast<uint64_t>(function(std::bit_cast<double>(argument)));
  return result >> 32 ^ result;
}
/// @}

/// Prints in how many cases the instruction and the simulator's function differ, and returns whether in none.
template <auto function, class Instruction>
bool compare(const char* name, Instruction instruction, uint64_t case_count) {
  std::atomic<uint64_t> next_chunk = 0;
  std::atomic<uint64_t> differences = 0;
  const auto work = [&] {
    uint32_t* results = nullptr;
    check(cudaMallocHost(&results, chunk_size * sizeof *results));
    for (uint64_t first = 0; (first = next_chunk++ * chunk_size) < case_count;) {
      compute_chunk<<<chunk_size / 256, 256, 0, cudaStreamPerThread>>>(instruction, first, results);
      check(cudaGetLastError());
      check(cudaStreamSynchronize(cudaStreamPerThread));
      for (uint32_t i = 0; i < chunk_size; ++i) {
        const Operands operands = operands_of(first + i);
        const uint32_t own = simulate(function, operands);
        if (own == results[i] || differences++ != 0) continue;
        std::printf("a = %#x, b = %#x gives %#x, and on the GPU %#x\n", operands.a, operands.b, own,
                    results[i]);
      }
    }
    check(cudaFreeHost(results));
  };
  std::vector<std::thread> threads(std::thread::hardware_concurrency());
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  std::printf("%-22s %lu of %lu cases differ\n", name, differences.load(), case_count);
  std::fflush(stdout);
  return differences == 0;
}

#define UNARY(name, function) agrees &= compare<function>(name, PTX(name " d, a"), every_argument)
#define BINARY(name, function) agrees &= compare<function>(name, PTX(name " d, a, b"), some_pairs)

/// `a` and `b` are a double's upper and lower words, and the result's two words are compared as their xor.
#define ON_DOUBLE(name, function, case_count)                                                        \
  agrees &= compare<function>(                                                                       \
      name, PTX(".reg .b64 x; mov.b64 x, {b, a};" name " x, x; mov.b64 {b, a}, x; xor.b32 d, a, b"), \
      case_count)

int main() {
  bool agrees = true;
  BINARY("div.approx.f32", divide);
  BINARY("div.approx.ftz.f32", flushing_divide);
  BINARY("div.full.f32", divide_full);
  BINARY("div.full.ftz.f32", flushing_divide_full);
  ON_DOUBLE("rsqrt.approx.f64", refined_reciprocal_root, some_pairs);
  UNARY("ex2.approx.f32", power_of_two);
  UNARY("lg2.approx.f32", logarithm);
  UNARY("rcp.approx.f32", reciprocal);
  UNARY("rsqrt.approx.f32", reciprocal_root);
  UNARY("sqrt.approx.f32", square_root);
  UNARY("tanh.approx.f32", hyperbolic_tangent);
  UNARY("sin.approx.f32", flushing<sfu::sine>);
  UNARY("cos.approx.f32", flushing<sfu::cosine>);
  UNARY("ex2.approx.ftz.f32", flushing<sfu::power_of_two>);
  UNARY("lg2.approx.ftz.f32", flushing<sfu::logarithm>);
  UNARY("rcp.approx.ftz.f32", flushing<sfu::reciprocal>);
  UNARY("rsqrt.approx.ftz.f32", flushing<sfu::reciprocal_root>);
  UNARY("sqrt.approx.ftz.f32", flushing<sfu::square_root>);
  ON_DOUBLE("rcp.approx.ftz.f64", seed<sfu::reciprocal>, every_argument);
  ON_DOUBLE("rsqrt.approx.ftz.f64", seed<sfu::reciprocal_root>, every_argument);
  return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
