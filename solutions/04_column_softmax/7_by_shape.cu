/// @file
/// Choose the kernel by the shape.
///
/// A thread with 32 places takes 32 exps, however few of them hold a value. That is a waste on short columns,
/// and on a matrix too small to fill the GPU, where all that counts is how soon one thread is done.
///
///     the matrix                    who holds a column
///     up to 16 rows                 a thread
///     tiny                          a warp
///     small                         a block or a cluster, with a few values in each thread
///     up to 1024 rows               a block, with 32 values in each thread
///     up to 8192, from Hopper on    a cluster
///     taller                        nobody, so it is read twice
///
/// Marks: coalesced, fills-gpu, read-once.
#include "gpu/prefetch.cuh"
#include "prefetch.cuh"
#include "split_rows.cuh"

/// Does `Columns` whole columns of up to `Rows` rows in each thread, which so needs no other.
template <int Rows, int Columns>
__global__ void softmax_in_thread(const double* input, double* output, int rows, unsigned cols,
                                  unsigned ahead) {
  const unsigned first = blockIdx.x * Columns * blockDim.x + threadIdx.x;
  // Without this early return, ptxas 13.0 waits for each load before it starts the next.
  if (first >= cols) return;

  Batch<Rows> batches[Columns];
#pragma unroll
  for (int k = 0; k < Columns; ++k) {
    const unsigned col = first + k * blockDim.x;
    batches[k] = Batch<Rows>(input, {col, cols, col < cols ? rows : 0});
  }
  // As in step 6, order a later block's columns. One thread for each line of the cache is enough.
  if (threadIdx.x % line_columns == 0) {
#pragma unroll
    for (int k = 0; k < Columns * Rows; ++k) {
      const int row = k % Rows;
      const unsigned col = first + k / Rows * blockDim.x + ahead;
      if (row < rows && col < cols) warpschool::prefetch(input + row * cols + col);
    }
  }
#pragma unroll
  for (Batch<Rows>& batch : batches) batch.store(output, 1.0 / batch.summarise().sum);
}

/// Runs that kernel if the columns have at most `Rows` rows, and returns whether they do.
template <int Rows>
bool try_in_thread(const double* input, double* output, int rows, int cols) {
  if (rows > Rows) return false;
  constexpr int columns = Rows == 1 ? 2 : 1;  // At least two loads in flight; the prefetch does the rest.
  const int blocks = warpschool::ceil_div(cols, most_threads * columns);
  softmax_in_thread<Rows, columns><<<blocks, most_threads>>>(input, output, rows, cols, columns_ahead(rows));
  return true;
}

/// Does a column of up to `32 * Held` rows in each block, which is one warp and so needs no barrier. Its
/// loads are not coalesced, which matters only when there are many.
template <int Held>
__global__ void softmax_in_warp(const double* input, double* output, int rows, unsigned cols) {
  const int lane = threadIdx.x;
  Batch<Held> batch(input, {lane * cols + blockIdx.x, 32 * cols, (rows - lane + 31) / 32});
  double largest = batch.largest_with(-DBL_MAX);
  for (int apart = 16; apart > 0; apart /= 2)
    largest = larger(largest, __shfl_xor_sync(0xffffffff, largest, apart));
  double sum = batch.exponentiate(largest);
  for (int apart = 16; apart > 0; apart /= 2) sum += __shfl_xor_sync(0xffffffff, sum, apart);
  batch.store(output, 1.0 / sum);
}

/// Runs that kernel if the columns fit and each can have a multiprocessor to itself, and returns whether so.
template <int Held>
bool try_in_warp(const double* input, double* output, int rows, int cols, int multiprocessors) {
  if (rows > 32 * Held || cols > multiprocessors) return false;
  softmax_in_warp<Held><<<cols, 32>>>(input, output, rows, cols);
  return true;
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  if (try_in_thread<1>(input, output, rows, cols)) return;
  if (try_in_thread<2>(input, output, rows, cols)) return;
  if (try_in_thread<4>(input, output, rows, cols)) return;
  if (try_in_thread<8>(input, output, rows, cols)) return;
  if (try_in_thread<16>(input, output, rows, cols)) return;

  static const int multiprocessors = warpschool::device_attribute(cudaDevAttrMultiProcessorCount);
  if (try_in_warp<2>(input, output, rows, cols, multiprocessors)) return;
  if (try_in_warp<4>(input, output, rows, cols, multiprocessors)) return;

  // What each thread would hold, were the matrix spread over two blocks on every multiprocessor.
  const unsigned share = rows * cols / (2 * most_threads * multiprocessors);
  if (share == 0 && rows <= 64 && try_on_chip<2>(input, output, rows, cols)) return;
  if (share < 8 && try_on_chip<8>(input, output, rows, cols)) return;
  if (try_on_chip<32>(input, output, rows, cols)) return;
  softmax_in_two_passes(input, output, rows, cols);
}
