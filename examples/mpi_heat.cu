// Lets heat spread round a ring that is split between MPI processes. Each keeps its part on a GPU,
// and swaps the cells at its ends with its neighbours before every step.
//
//   warpcc -ccbin mpicxx mpi_heat.cu -o mpi_heat && mpiexec -n 3 ./mpi_heat
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

// One process must not exit alone, or the others would wait for it for ever. A failed MPI call ends
// them all by default.
static void require(cudaError_t status, const char *action) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "cannot %s: %s\n", action, cudaGetErrorString(status));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

constexpr int cells = 64, steps = 100;

// Cells 1 to `cells` are this process's own. The two beyond them are copies of its neighbours'.
__global__ void spread(double *next, const double *now) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (i <= cells)
    next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
}

// Sends the device's cell `from` to one process, and puts what another sends in its cell `to`. Going
// through the host works with every MPI; one that is built for CUDA takes device pointers directly.
static void pass(const double *from, int receiver, double *to, int sender) {
  double cell;
  require(cudaMemcpy(&cell, from, sizeof cell, cudaMemcpyDeviceToHost), "fetch an end cell");
  MPI_Sendrecv_replace(&cell, 1, MPI_DOUBLE, receiver, 0, sender, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  require(cudaMemcpy(to, &cell, sizeof cell, cudaMemcpyHostToDevice), "store a neighbour's cell");
}

// The processes on one machine share its GPUs out between them.
static void chooseDevice() {
  MPI_Comm machine;
  int rankHere, devices;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rankHere);
  MPI_Comm_free(&machine);
  require(cudaGetDeviceCount(&devices), "count the GPUs");
  require(cudaSetDevice(rankHere % devices), "choose a GPU");
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  chooseDevice();

  // A sine wave keeps its shape and fades by a known factor, which gives the answer to check.
  const double angle = 2 * M_PI / (cells * ranks);
  auto wave = [&](int i) { return std::sin(angle * (rank * cells + i)); };
  std::vector<double> heat(cells + 2);
  for (int i = 1; i <= cells; ++i)
    heat[i] = wave(i);

  const size_t bytes = heat.size() * sizeof(double);
  double *now, *next;
  require(cudaMalloc(&now, bytes), "allocate the cells");
  require(cudaMalloc(&next, bytes), "allocate the cells");
  require(cudaMemcpy(now, heat.data(), bytes, cudaMemcpyHostToDevice), "copy the cells");
  for (int step = 0; step < steps; ++step) {
    pass(now + 1, left, now + cells + 1, right);
    pass(now + cells, right, now, left);
    spread<<<(cells + 63) / 64, 64>>>(next, now);
    require(cudaGetLastError(), "launch spread");
    std::swap(now, next);
  }
  require(cudaMemcpy(heat.data(), now, bytes, cudaMemcpyDeviceToHost), "copy the cells back");
  require(cudaFree(now), "free the cells");
  require(cudaFree(next), "free the cells");

  const double fading = std::pow((1 + std::cos(angle)) / 2, steps);
  int good = 0;
  for (int i = 1; i <= cells; ++i)
    good += std::fabs(heat[i] - fading * wave(i)) < 1e-12;
  MPI_Allreduce(MPI_IN_PLACE, &good, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("%d of %d cells are right, over %d processes\n", good, cells * ranks, ranks);
  MPI_Finalize();
  return good == cells * ranks ? 0 : 1;
}
