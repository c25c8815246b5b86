// Under --default-stream per-thread the toolkit's header adds a suffix to each call that takes a
// stream or implies one.
#include "runtime/cpu/api/Exports.h"

namespace {

#define TAKES_STREAM(function) EXPORT_AS(#function "_ptsz", function, perThread)
#define IMPLIES_STREAM(function) EXPORT_AS(#function "_ptds", function, perThread)
#define WITH_ASYNC(function)                                                                       \
  IMPLIES_STREAM(function);                                                                        \
  TAKES_STREAM(function##Async)

[[gnu::used]] void exportEntryPoints() {
  WITH_ASYNC(cudaMemcpy2DFromArray);
  WITH_ASYNC(cudaMemcpy2DToArray);
  WITH_ASYNC(cudaMemcpy2D);
  WITH_ASYNC(cudaMemcpy3DPeer);
  WITH_ASYNC(cudaMemcpy3D);
  WITH_ASYNC(cudaMemcpyFromArray);
  WITH_ASYNC(cudaMemcpyFromSymbol);
  WITH_ASYNC(cudaMemcpyToArray);
  WITH_ASYNC(cudaMemcpyToSymbol);
  WITH_ASYNC(cudaMemcpy);
  WITH_ASYNC(cudaMemset2D);
  WITH_ASYNC(cudaMemset3D);
  WITH_ASYNC(cudaMemset);
  IMPLIES_STREAM(cudaMemcpy2DArrayToArray);
  IMPLIES_STREAM(cudaMemcpyArrayToArray);
  TAKES_STREAM(cudaEventRecordWithFlags);
  TAKES_STREAM(cudaEventRecord);
  TAKES_STREAM(cudaFreeAsync);
  TAKES_STREAM(cudaGetDriverEntryPointByVersion);
  TAKES_STREAM(cudaGetDriverEntryPoint);
  TAKES_STREAM(cudaGraphInstantiateWithParams);
  TAKES_STREAM(cudaGraphLaunch);
  TAKES_STREAM(cudaGraphUpload);
  TAKES_STREAM(cudaLaunchCooperativeKernel);
  TAKES_STREAM(cudaLaunchHostFunc);
  TAKES_STREAM(cudaLaunchKernelExC);
  TAKES_STREAM(cudaLaunchKernel);
  TAKES_STREAM(cudaMallocAsync);
  TAKES_STREAM(cudaMallocFromPoolAsync);
  TAKES_STREAM(cudaMemPrefetchAsync);
  TAKES_STREAM(cudaMemPrefetchBatchAsync);
  TAKES_STREAM(cudaMemcpy3DBatchAsync);
  TAKES_STREAM(cudaMemcpyBatchAsync);
  TAKES_STREAM(cudaStreamAddCallback);
  TAKES_STREAM(cudaStreamAttachMemAsync);
  TAKES_STREAM(cudaStreamBeginCaptureToGraph);
  TAKES_STREAM(cudaStreamBeginCapture);
  TAKES_STREAM(cudaStreamCopyAttributes);
  TAKES_STREAM(cudaStreamEndCapture);
  TAKES_STREAM(cudaStreamGetAttribute);
  TAKES_STREAM(cudaStreamGetCaptureInfo);
  TAKES_STREAM(cudaStreamGetDevice);
  TAKES_STREAM(cudaStreamGetFlags);
  TAKES_STREAM(cudaStreamGetId);
  TAKES_STREAM(cudaStreamGetPriority);
  TAKES_STREAM(cudaStreamIsCapturing);
  TAKES_STREAM(cudaStreamQuery);
  TAKES_STREAM(cudaStreamSetAttribute);
  TAKES_STREAM(cudaStreamSynchronize);
  TAKES_STREAM(cudaStreamUpdateCaptureDependencies);
  TAKES_STREAM(cudaStreamWaitEvent);
}

} // namespace
