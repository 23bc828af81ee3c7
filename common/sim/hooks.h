/// @file
/// What a test harness can tell the simulator, and ask of it.
///
/// A program needs none of this to run on the simulator. These calls add what only a test knows: which
/// buffers are inputs and outputs, and where one call of the code under test begins and ends. On a real GPU,
/// link `warpsim_absent` instead of `warpsim`, and they do nothing.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What kernels have done since the process began.
struct WarpsimWork {
  unsigned long long bytes_loaded;  ///< Read from global memory, summed over all threads.
  unsigned long long bytes_stored;  ///< Written there, by stores or by atomics.
  unsigned long long shuffles;      ///< Shuffle instructions, one for each warp that ran one.
};

/// Returns 1 on the simulator and 0 on a real GPU.
int warpsim_present(void);

/// Declares an input: a store to it during a call is a finding.
/// @param data          Its first byte, anywhere inside an allocation from cudaMalloc.
/// @param bytes         Its exact extent. During a call, the rest of the allocation is out of bounds.
/// @param element_bytes The size of one element, so that findings can give indices.
/// @param name          What findings call it.
void warpsim_mark_input(const void* data, size_t bytes, size_t element_bytes, const char* name);

/// Declares an output: its bytes count as never written, whatever they hold. Mark it anew for each call.
/// @copydetails warpsim_mark_input
void warpsim_mark_output(void* data, size_t bytes, size_t element_bytes, const char* name);

/// Says what a marked buffer holds, so that a picture can show its values and its shape.
/// @param data          Its first byte.
/// @param number_bytes  The size of one number. An element may hold several.
/// @param is_integral   Non-zero for ints, and 0 for floats or doubles.
/// @param row_length    For a row-major matrix; otherwise 0.
/// @param column_length For a column-major matrix; otherwise 0.
void warpsim_mark_layout(const void* data, size_t number_bytes, int is_integral, int row_length,
                         int column_length);

/// The orders in which a launch's blocks can run. They change places only with near neighbours, as on a GPU.
enum WarpsimBlockOrder {
  warpsim_ascending,  ///< By their index, as at first.
  warpsim_reversed,   ///< The higher index first.
  warpsim_shuffled,   ///< As the seed says.
  warpsim_overlapped  ///< Shuffled, and taking turns between their atomic and volatile accesses.
};

/// Chooses a WarpsimBlockOrder for all later launches.
void warpsim_set_block_order(int order, unsigned long long seed);

/// Limits each later call to so many warp instructions, for a problem that right code may take too long over.
/// Of a launch that would clearly need more, only some blocks run, from all over its grid. Later launches
/// then run their first and last blocks, until they need the results that are missing.
/// @param instructions The limit.
/// @param give_up      Called then, at the limit or when the call ends, with the number of findings. It must
///                     end the process, since the call's work stays unfinished.
void warpsim_give_up_after(unsigned long long instructions, void (*give_up)(int findings));

/// Says that a call of the code under test begins. Until it ends, `exit` is a finding too.
/// @param elements  The size of the problem, from which the instruction budget follows. If it is SIZE_MAX
///                  there is no budget, and a kernel is stopped only if it can be proved endless.
/// @param is_repeat Non-zero if the call before had the same size. Memory that grows during two repeats in
///                  a row is a leak.
void warpsim_begin_call(size_t elements, int is_repeat);

/// Ends the call: runs all queued work, and records what the checkers found in the journal.
/// @return How many findings there were. After one, the simulated card may refuse all further work.
int warpsim_end_call(void);

/// Returns what kernels have done so far; zeros on a real GPU.
struct WarpsimWork warpsim_work(void);

#ifdef __cplusplus
}
#endif
