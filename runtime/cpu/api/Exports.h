// Further C names for a call of the runtime API.
#pragma once

#include "runtime/cpu/api/Context.h"

namespace warpcc::cpu {

template <auto Function> struct EntryPoints;

template <class... Arguments, cudaError_t (*Function)(Arguments...)> struct EntryPoints<Function> {
  static cudaError_t plain(Arguments... arguments) { return Function(arguments...); }

  /// The null stream means cudaStreamPerThread.
  static cudaError_t perThread(Arguments... arguments) {
    bool &isPerThread = context().thread().perThreadDefaultStream;
    isPerThread = true;
    const cudaError_t result = Function(arguments...);
    isPerThread = false;
    return result;
  }
};

} // namespace warpcc::cpu

/// A statement. C++ cannot give a template's instance a C name, and the assembler can.
#define EXPORT_AS(name, function, entry)                                                           \
  asm(".globl " name "\n.set " name ", %p0" : : "Ws"(warpcc::cpu::EntryPoints<function>::entry))
