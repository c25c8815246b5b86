// One explicit step of heat flow: a seven-point stencil in double precision.
#include "../harness.h"

__host__ __device__ double heated(const double *field, int x, int y, int z, int side) {
  size_t row = side, plane = row * side, at = z * plane + y * row + x;
  if (x == 0 || y == 0 || z == 0 || x == side - 1 || y == side - 1 || z == side - 1)
    return field[at];
  double around = field[at - 1] + field[at + 1] + field[at - row] + field[at + row] +
                  field[at - plane] + field[at + plane];
  return 0.4 * field[at] + 0.1 * around;
}

__global__ void heatStep(double *next, const double *field, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < side && y < side && z < side)
    next[(size_t(z) * side + y) * side + x] = heated(field, x, y, z, side);
}

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  int side = harness.size(230, 13), cells = side * side * side;
  bench::Buffer<double> field(cells, [&](size_t) { return harness.random(); }), next(cells);
  int blocks = bench::blocksFor(side, 8);
  harness.repeat(
      [&] { heatStep<<<dim3(blocks, blocks, blocks), dim3(8, 8, 8)>>>(next, field, side); });
  next.download();
  harness.sample(cells, [&](int i) {
    double expected = heated(field.host.data(), i % side, i / side % side, i / side / side, side);
    CHECK_NEAR(next.host[i], expected, 1e-14);
  });
}
