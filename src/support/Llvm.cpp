#include "support/Llvm.h"

#include "support/Heap.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

#include <unistd.h>

#include <mutex>

/// Debian's Clang expects Polly to be linked in, but Debian packages no archive of it.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "absent", [](llvm::PassBuilder &) {}};
}

/// LLVM and libstdc++ call this, which is all that would tie warpcc to glibc 2.36. Ubuntu 22.04 and
/// RHEL 9 have older ones.
extern "C" uint32_t arc4random() noexcept {
  uint32_t value = 0;
  getentropy(&value, sizeof value);
  return value;
}

#if LLVM_ADDRESS_SANITIZER_BUILD
/// LLVM's headers would poison memory that its archives, built without the sanitizer, never unpoison.
/// A compiler does not free all that it has before it exits.
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0:detect_leaks=0"; }
#endif

namespace warpcc {

void initializeLlvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    tuneHeap();
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // These hold for the whole process, host code included, so nothing may vary them. The device
    // side's own sinking heeds register pressure, and the host's back end still sinks. Unrolled code uses
    // a local object hundreds of times, which by default counts as an escape. The search for CRC
    // loops takes exponential time on a long formula, such as an inlined powf.
    const char *switches[] = {"warpcc",
                              "-nvptx-short-ptr",
                              "-unroll-runtime-epilog",
                              "-instcombine-code-sinking=false",
                              "-capture-tracking-max-uses-to-explore=2000",
                              "-disable-loop-idiom-hashrecognize"};
    llvm::cl::ParseCommandLineOptions(std::size(switches), switches);
  });
}

} // namespace warpcc
