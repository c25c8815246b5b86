// Loads a kernel from a file and launches it through the driver API. PTX, cubin and fatbin all work.
//
//   warpcc -ptx squares.cu -o squares.ptx
//   warpcc loader.cpp -lcuda -o loader && ./loader squares.ptx
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

static void require(CUresult status, const char *action) {
  if (status == CUDA_SUCCESS)
    return;
  const char *reason = nullptr;
  cuGetErrorString(status, &reason);
  std::fprintf(stderr, "cannot %s: %s\n", action, reason ? reason : "unknown error");
  std::exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s squares.ptx\n", argv[0]);
    return 2;
  }
  CUdevice device;
  CUcontext context;
  require(cuInit(0), "start the driver");
  require(cuDeviceGet(&device, 0), "find a GPU");
  require(cuDevicePrimaryCtxRetain(&context, device), "get a context");
  require(cuCtxSetCurrent(context), "use the context");

  CUmodule module;
  CUfunction kernel;
  require(cuModuleLoad(&module, argv[1]), "load the module");
  require(cuModuleGetFunction(&kernel, module, "squares"), "find the kernel");

  int count = 1000, threads = 256;
  std::vector<int> squares(count);
  CUdeviceptr out;
  require(cuMemAlloc(&out, count * sizeof(int)), "allocate the results");
  void *arguments[] = {&out, &count};
  require(cuLaunchKernel(kernel, (count + threads - 1) / threads, 1, 1, threads, 1, 1, 0, nullptr,
                         arguments, nullptr),
          "launch the kernel");
  require(cuMemcpyDtoH(squares.data(), out, count * sizeof(int)), "copy the results");
  require(cuMemFree(out), "free the results");
  require(cuModuleUnload(module), "unload the module");
  require(cuDevicePrimaryCtxRelease(device), "release the context");

  int right = 0;
  for (int i = 0; i < count; ++i)
    right += squares[i] == i * i;
  std::printf("%d of %d squares are right\n", right, count);
  return right == count ? 0 : 1;
}
