// expect: pass
/// @file
/// Each thread moves four floats at once, which the arrays' alignment allows. One thread mops up the rest.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group < n / 4) {
    const float4 x = reinterpret_cast<const float4*>(a)[group];
    const float4 y = reinterpret_cast<const float4*>(b)[group];
    reinterpret_cast<float4*>(c)[group] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  } else if (group == n / 4) {
    for (int i = 4 * group; i < n; ++i) c[i] = a[i] + b[i];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<n / 4 / 256 + 1, 256>>>(a, b, c, n);
}
