// What --check adds to a program. runtime/check/Sites.h describes the calls.
#pragma once

#include "cpu/Lowering.h"

namespace warpcc::cpu {

/// Marks the loads that the source asks for, before copies of structs turn into loads too.
void markValueLoads(llvm::Module &module);

/// For a module whose PTX is lowered, and whose pointers still have their address spaces.
void instrumentDevice(Lowering &lowering);

/// Adds the constructor that starts the checker. It is host code, so this comes last of all.
void addCheckerStart(Lowering &lowering);

/// Makes host code report its accesses to memory that the runtime API allocated.
void instrumentHost(llvm::Module &host);

} // namespace warpcc::cpu
