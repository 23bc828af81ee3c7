/// @file
/// The card for which occupancy and the roofline are given: an H100 SXM, by NVIDIA's data sheet.
#pragma once

#include <cstddef>

/// An H100's limits and peak rates.
namespace warpschool::report::h100 {

inline constexpr int architecture = 90;          ///< Compute capability, times ten.
inline constexpr int sms = 132;                  ///< Streaming multiprocessors.
inline constexpr int threads_per_sm = 2048;      ///< Resident at once.
inline constexpr int threads_per_block = 1024;   ///< At most.
inline constexpr int registers_per_sm = 65'536;  ///< Of 32 bits each.
inline constexpr int least_registers = 16;       ///< What a launch gives each thread, however few it needs.
inline constexpr size_t shared_per_sm = 228 << 10;    ///< Bytes of shared memory.
inline constexpr size_t shared_per_block = 48 << 10;  ///< Bytes, without opting in to more.
inline constexpr size_t reserved_shared = 1 << 10;    ///< Bytes that the driver takes for each block.
inline constexpr double bytes_per_second = 3.35e12;   ///< The memory's peak bandwidth.
inline constexpr double fp32_per_second = 67e12;      ///< Peak FLOP/s, without tensor cores.
inline constexpr double fp64_per_second = 34e12;      ///< Likewise.
inline constexpr double tensor_16_bit_per_second =
    989e12;  ///< Dense. It doubles for 8 bits, and halves for TF32.
inline constexpr double tensor_fp64_per_second = 67e12;  ///< With tensor cores.

}  // namespace warpschool::report::h100
