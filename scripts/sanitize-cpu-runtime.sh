#!/bin/bash
# sanitize-cpu-runtime.sh SANITIZERS [TEST...]: runs tests on a CPU runtime that is built with
# `address,undefined` or `thread`. The compiler is the one in ./build.
set -euo pipefail
cd "$(dirname "$0")/.."
sanitizers=${1:?name the sanitizers: address,undefined or thread}
shift
[ $# -gt 0 ] || set -- test/programs/{device,doc,runtime} test/cpu/{converged-warps,faults,vector/waits,runtime/large-copies}.cu
build=build/runtime-${sanitizers%%,*}

scripts/configure.sh "$build" -DWARPCC_RUNTIME_SANITIZERS="$sanitizers" -DCMAKE_C_COMPILER=clang-22 \
  -DCMAKE_CXX_COMPILER=clang++-22
ninja -C "$build" cpu-runtime
tar -C build -c --exclude='cpu-runtime*.o' bin lib | tar -C "$build" -x
# Every program needs the sanitizers' libraries, in Clang's version.
flags="-ccbin clang++-22 -Xcompiler -fsanitize=${sanitizers//,/,-fsanitize=}"
# A kernel's fault is reported from a signal handler, which has interrupted device code, not malloc.
export TSAN_OPTIONS=report_signal_unsafe=0
test/run.py --param build="$build" --param flags="$flags" --filter-out='/(gpu|emulate|check)$' "$@"
