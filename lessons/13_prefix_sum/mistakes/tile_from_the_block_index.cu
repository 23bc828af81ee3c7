// expect: timeout
/// @file
/// Each block takes the tile of its index, and waits for the tile before. If later blocks start first and
/// fill the card, the block that they all wait for never gets in.

constexpr int tile_size = 256;  ///< One thread takes them all, to keep this file short.

/// Scans one tile in each block. `prefixes` gets the sum up to each tile's end, and must start as NaNs.
__global__ void scan_in_a_chain(const float* input, float* output, volatile float* prefixes, int n) {
  const int tile = blockIdx.x;  // This must come from an atomic counter.
  float sum = 0.0f;
  if (tile > 0) {
    do {
      sum = prefixes[tile - 1];  // <- here
    } while (sum != sum);
  }
  for (int i = tile * tile_size; i < min(n, (tile + 1) * tile_size); ++i) {
    output[i] = sum;
    sum += input[i];
  }
  prefixes[tile] = sum;
}

extern "C" void solve(const float* input, float* output, int n) {
  const int tiles = (n - 1) / tile_size + 1;
  float* prefixes = nullptr;
  cudaMalloc(&prefixes, tiles * sizeof(float));
  cudaMemset(prefixes, 0xff, tiles * sizeof(float));
  scan_in_a_chain<<<tiles, 1>>>(input, output, prefixes, n);
  cudaFree(prefixes);
}
