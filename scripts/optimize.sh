#!/bin/bash
# Makes build/bin/warpcc faster, until it is next linked. Debian's LLVM is built without a profile, so
# this takes one on the project's own programs, and has BOLT lay the machine code out by it.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD bin=$PWD/build/bin
llvm=$(realpath "$(sed -n 's/^LLVM_DIR:PATH=//p' build/CMakeCache.txt)")/../../../bin
if "$llvm/llvm-readelf" -S "$bin/warpcc" | grep bolt_info >/dev/null; then
  echo "build/bin/warpcc is optimised already."
  exit 0
fi
ninja -C build warpcc-with-relocations

# The two new executables stand beside warpcc, to find its headers and runtimes.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$bin"/warpcc-{instrumented,optimized}' EXIT
export WARPCC_CACHE_DIR=$scratch/cache WARPCC_CACHE_BACKGROUND=0

# Each run writes a profile of 100 MB, so one takes many sources. The first few fill the cache.
compile_all() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  local compile=("$bin/$1" -O3 -arch=sm_90 -c)
  "${compile[@]}" "$root"/bench/plain/*.cu "$root"/bench/tuned/{bitonic,fourier,rms-norm,softmax}.cu \
    "$root"/examples/{axpy,errors,grids,streams,thrust_sort}.cu \
    "$root"/test/programs/device/{groups,tensor_cores}.cu -I"$root/test/programs"
  "${compile[@]}" --cpu "$root"/examples/{reduce,transpose}.cu
  cd "$root"
}

bolt() {
  "$llvm/llvm-bolt" build/src/warpcc-with-relocations "$@" >"$scratch/log" 2>&1 || {
    cat "$scratch/log" >&2
    exit 1
  }
}

echo "Instrumenting warpcc."
bolt -o "$bin/warpcc-instrumented" --instrument --instrumentation-file="$scratch/profile" \
  --instrumentation-file-append-pid
echo "Taking the profile."
compile_all warpcc-instrumented
"$llvm/merge-fdata" -q "$scratch"/profile.*.fdata >"$scratch/merged.fdata"
echo "Laying out the code."
bolt -o "$bin/warpcc-optimized" --data="$scratch/merged.fdata" --lite --reorder-blocks=ext-tsp \
  --reorder-functions=cdsort --split-functions --split-all-cold --split-eh

echo "Checking that its output is unchanged."
compile_all warpcc
compile_all warpcc-optimized
diff -r "$scratch/warpcc" "$scratch/warpcc-optimized"
mv "$bin/warpcc-optimized" "$bin/warpcc"
