// The one device: a GPU of the architecture that the program was compiled for.
#pragma once

#include "runtime/cpu/api/Cuda.h"

#include <array>
#include <optional>

namespace warpcc::cpu {

/// --emulate stands in for an H100, so that launch guards decide as they would there.
constexpr int h100Multiprocessors = 132;

struct DeviceDescription {
  cudaDeviceProp properties{};
  std::array<int, cudaDevAttrMax> attributes{};
};

DeviceDescription describeDevice(unsigned architecture, bool emulated, size_t memoryBytes);

/// What a program can set, and cudaDeviceReset puts back.
struct DeviceSettings {
  unsigned flags = cudaDeviceScheduleAuto;
  cudaFuncCache cachePreference = cudaFuncCachePreferNone;
  /// By cudaLimit.
  std::array<size_t, 7> limits{1024, 1280U << 10U, 8U << 20U, 2, 2048, 64, 0};
};

class Device {
public:
  /// The device is the newest architecture among the program's modules.
  void noteModule(unsigned moduleArchitecture, bool moduleIsEmulated);

  const DeviceDescription &description();
  const cudaDeviceProp &properties() { return description().properties; }

  DeviceSettings settings;

private:
  unsigned architecture = 75;
  bool emulated = false;
  std::optional<DeviceDescription> described;
};

inline void requireDevice(int ordinal) { require(ordinal == 0, cudaErrorInvalidDevice); }

} // namespace warpcc::cpu
