// Stands in for both NVIDIA's driver and CUPTI, so that the tools can be tested with no GPU.
// FAKE_INIT is what cuInit returns. While a process has work on this GPU the file FAKE_BUSY exists,
// and a second process that finds it there fails.
#include <cupti.h>

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

static CUpti_BuffersCallbackRequestFunc requestBuffer;
static CUpti_BuffersCallbackCompleteFunc completeBuffer;
static CUpti_CallbackFunc onDriverCall;
static uint8_t *buffer;
static size_t used;
static bool busy;

extern "C" {

CUresult cuInit(unsigned) {
  if (const char *result = getenv("FAKE_INIT"))
    return CUresult(strtol(result, nullptr, 10));
  if (const char *library = getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(library, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}
CUresult cuGetErrorString(CUresult, const char **text) { return *text = "made up", CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { return *version = 13020, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { return *count = 2, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int index) { return *device = index, CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) { return *bytes = 8UL << 30, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  snprintf(name, size, "Fake %d", device);
  return CUDA_SUCCESS;
}
/// Most attributes are their own number in KiB, so that a mix-up shows.
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 9 - device
           : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 6 * device
                                                                   : which * 1024;
  return CUDA_SUCCESS;
}
CUresult cuCtxSynchronize_v2(CUcontext) {
  if (busy)
    unlink(getenv("FAKE_BUSY"));
  busy = false;
  return CUDA_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  requestBuffer = request;
  completeBuffer = complete;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind) {
  return getenv("FAKE_REFUSE") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult, const char **text) {
  return *text = "a refusal", CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t *dropped) {
  return *dropped = 0, CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t *start, size_t size, CUpti_Activity **record) {
  uint8_t *next = *record ? (uint8_t *)*record + sizeof(CUpti_ActivityKernel10) : start;
  *record = (CUpti_Activity *)next;
  return next < start + size ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
CUptiResult cuptiActivityFlushAll(uint32_t) {
  cuCtxSynchronize_v2(nullptr);
  if (buffer)
    completeBuffer(nullptr, 0, buffer, used, used);
  buffer = nullptr;
  used = 0;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc callback, void *) {
  return onDriverCall = callback, CUPTI_SUCCESS;
}
CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
  return CUPTI_SUCCESS;
}

static void announceLaunch(CUpti_ApiCallbackSite site) {
  CUpti_CallbackData call{.callbackSite = site, .functionName = "cuLaunchKernel"};
  call.context = CUcontext(&busy);
  if (onDriverCall)
    onDriverCall(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, 0, &call);
}

/// A launch of 0 nanoseconds is one that never ended.
void fakeLaunch(const char *name, uint64_t nanoseconds) {
  announceLaunch(CUPTI_API_ENTER);
  if (const char *marker = getenv("FAKE_BUSY"); marker && !busy) {
    busy = true;
    if (open(marker, O_CREAT | O_EXCL, 0600) < 0)
      _exit(99);
  }
  announceLaunch(CUPTI_API_EXIT);
  if (!requestBuffer)
    return;
  size_t size = 0, limit = 0;
  if (!buffer)
    requestBuffer(&buffer, &size, &limit);
  auto &record = *reinterpret_cast<CUpti_ActivityKernel10 *>(buffer + used);
  record = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .registersPerThread = 32};
  record.start = nanoseconds ? 1000 : 0;
  record.end = record.start + nanoseconds;
  record.gridX = int(nanoseconds / 1000);
  record.gridY = record.gridZ = 1;
  record.name = name;
  used += sizeof record;
}

} // extern "C"
