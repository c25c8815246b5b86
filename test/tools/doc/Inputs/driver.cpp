#include "doc/claims.h"

#include <cuda.h>

#include <string>

static std::string ptx(const char *version, const char *body) {
  return std::string(".version ") + version + "\n.target sm_75\n.address_size 64\n" +
         ".visible .entry idle() { " + body + " }\n";
}

int main() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUdeviceptr x = 0;
  inChildProcess([&] { FAILS(CUDA_ERROR_NOT_INITIALIZED, cuDeviceGet(&device, 0)); });
  WORKS(cuInit(0));
  FAILS(CUDA_ERROR_INVALID_VALUE, cuInit(1));
  FAILS(CUDA_ERROR_INVALID_DEVICE, cuDeviceGet(&device, 1000));
  WORKS(cuDeviceGet(&device, 0));
  FAILS(CUDA_ERROR_INVALID_DEVICE, cuDevicePrimaryCtxRetain(&context, 1000));
  WORKS(cuDevicePrimaryCtxRetain(&context, device));
  FAILS(CUDA_ERROR_INVALID_CONTEXT, cuMemAlloc(&x, 4));
  WORKS(cuCtxSetCurrent(context));
  PASSES(nullptr, cuInit(0));
  PASSES(nullptr, cuDeviceGet(&device, 0));

  static int host[2 << 20] = {5};
  FAILS(CUDA_ERROR_INVALID_VALUE, cuMemAlloc(&x, 0));
  FAILS(CUDA_ERROR_OUT_OF_MEMORY, cuMemAlloc(&x, size_t(1) << 50));
  WORKS(cuMemAlloc(&x, sizeof host / 2));
  WORKS(cuMemcpyHtoD(x, host, 4));
  WAITS(nullptr, cuMemcpyDtoH(host + 1, x, 4));
  WORKS(cudaMemcpy(host + 2, reinterpret_cast<void *>(x), 4, cudaMemcpyDeviceToHost));
  HOLDS(host[1] == 5 && host[2] == 5);
  FAILS(CUDA_ERROR_INVALID_VALUE, cuMemcpyHtoD(x, host, sizeof host));
  FAILS(CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoH(host, x, sizeof host));

  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  FAILS(CUDA_ERROR_INVALID_PTX, cuModuleLoadData(&module, ptx("8.0", "wrong;").c_str()));
  FAILS(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, cuModuleLoadData(&module, ptx("99.0", "ret;").c_str()));
  WORKS(cuModuleLoadData(&module, ptx("8.0", "ret;").c_str()));
  FAILS(CUDA_ERROR_NOT_FOUND, cuModuleGetFunction(&kernel, module, "busy"));
  WORKS(cuModuleGetFunction(&kernel, module, "idle"));
  PASSES(nullptr, cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  FAILS(CUDA_ERROR_INVALID_VALUE,
        cuLaunchKernel(kernel, 1, 0, 0, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  return failures;
}
