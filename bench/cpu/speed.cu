// Prints each kernel's least CPU and wall time in milliseconds, and the sum of its results. Built with -DOPENCL,
// it runs the same kernels on the first OpenCL platform instead, from this directory. With -DSERIAL it
// runs the plain ones as loops on the host.
#include "../harness.h"
#include "kernels.inc"
#include "timing.h"

#include <numeric>

constexpr int count = 1 << 20;

struct Case {
  const char *name;
  void (*kernel)(float *, const float *, const float *, int);
  int n;
  dim3 threads, block;
  void (*loop)(float *, const float *, const float *, int, dim3) = nullptr;
};

namespace serial {
#undef KERNEL
#undef X
#undef Y
#define KERNEL(name)                                                                               \
  inline void name(float *out, const float *a, const float *b, int n, int X, int Y)

inline float rsqrtf(float x) { return 1 / sqrtf(x); }
#include "plain.inc"

template <auto body> void loop(float *out, const float *a, const float *b, int n, dim3 threads) {
  for (int y = 0; y < int(threads.y); ++y)
    for (int x = 0; x < int(threads.x); ++x)
      body(out, a, b, n, x, y);
}
} // namespace serial

#ifdef OPENCL
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include <fstream>

class Runtime {
public:
  Runtime(bench::Buffer<float> &out, bench::Buffer<float> &a, bench::Buffer<float> &b) : out(out) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    CHECK_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
    CHECK_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), CL_SUCCESS);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    std::string source;
    CHECK(std::getline(std::ifstream("kernels.inc"), source, '\0'));
    const char *text = source.c_str();
    program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    CHECK_EQ(clBuildProgram(program, 1, &device, "-I.", nullptr, nullptr), CL_SUCCESS);
    for (auto *buffer : {&out, &a, &b})
      buffers.push_back(
          clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, buffer->host.data(), nullptr));
  }

  bool prepare(const Case &each) {
    float zero = 0;
    clEnqueueFillBuffer(queue, buffers[0], &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr);
    kernel = clCreateKernel(program, each.name, nullptr);
    for (unsigned index = 0; index < 3; ++index)
      clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index]);
    clSetKernelArg(kernel, 3, sizeof each.n, &each.n);
    return true;
  }
  void run(const Case &each) {
    size_t all[] = {each.threads.x, each.threads.y}, group[] = {each.block.x, each.block.y};
    CHECK_EQ(clEnqueueNDRangeKernel(queue, kernel, each.threads.y > 1 ? 2 : 1, nullptr, all, group,
                                    0, nullptr, nullptr),
             CL_SUCCESS);
    CHECK_EQ(clFinish(queue), CL_SUCCESS);
  }
  void download() {
    clEnqueueReadBuffer(queue, buffers[0], true, 0, bytes, out.host.data(), 0, nullptr, nullptr);
  }

private:
  static constexpr size_t bytes = count * sizeof(float);
  bench::Buffer<float> &out;
  cl_command_queue queue;
  cl_program program;
  cl_kernel kernel = nullptr;
  std::vector<cl_mem> buffers;
};
#elif defined(SERIAL)
struct Runtime {
  bool prepare(const Case &each) {
    std::fill(out.host.begin(), out.host.end(), 0);
    return each.loop;
  }
  void run(const Case &each) {
    each.loop(out.host.data(), a.host.data(), b.host.data(), each.n, each.threads);
  }
  void download() {}

  bench::Buffer<float> &out, &a, &b;
};
#else
struct Runtime {
  bool prepare(const Case &) {
    out.clear();
    return true;
  }
  void run(const Case &each) {
    dim3 grid(each.threads.x / each.block.x, each.threads.y / each.block.y);
    each.kernel<<<grid, each.block>>>(out, a, b, each.n);
    CHECK_LAUNCH();
  }
  void download() { out.download(); }

  bench::Buffer<float> &out, &a, &b;
};
#endif

int main(int argc, char **argv) {
  bench::Harness harness(argc, argv);
  auto a = harness.randomFloats(count, 0, 1), b = harness.randomFloats(count, 0, 1);
  bench::Buffer<float> out(count);
  setlinebuf(stdout);
  Runtime runtime{out, a, b};
  dim3 row(256), square(16, 16);
  const Case cases[] = {
      {"axpy", axpy, count, count, row, serial::loop<serial::axpy>},
      {"stencil", stencil, 1024, {1024, 1024}, square, serial::loop<serial::stencil>},
      {"naiveProduct", naiveProduct, 400, {400, 400}, square, serial::loop<serial::naiveProduct>},
      {"tiledProduct", tiledProduct, 400, {400, 400}, square},
      {"reduction", reduction, count, count, row},
      {"scan", scan, count, count, row},
      {"histogram", histogram, count, 64 * 256, row},
      {"bodies", bodies, 4096, 4096, row, serial::loop<serial::bodies>},
      {"mandelbrot", mandelbrot, 512, {512, 512}, square, serial::loop<serial::mandelbrot>},
      {"transcendental", transcendental, count, count, row, serial::loop<serial::transcendental>},
      {"gather", gather, count, count, row, serial::loop<serial::gather>},
      {"transpose", transpose, 1024, {1024, 1024}, square},
      {"warpSum", warpSum, count, count, row}};
  for (const Case &each : cases) {
    if (!runtime.prepare(each))
      continue;
    bench::Time least = bench::leastTimeOf(harness.size(200, 1), [&] { runtime.run(each); });
    runtime.download();
    printf("%-15s %8.3f %8.3f %.6g\n", each.name, least.cpu, least.wall,
           std::accumulate(out.host.begin(), out.host.end(), 0.0));
  }
}
