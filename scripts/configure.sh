#!/bin/bash
# configure.sh [DIRECTORY [CMAKE-OPTIONS...]] runs CMake once for DIRECTORY, by default build.
# Where no CUDA 13 toolkit is found, it first assembles one in build/cuda from NVIDIA's wheels.
# warpcc looks there, beside its own bin directory.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${1:-build}
[ ! -f "$build/build.ninja" ] || exit 0

# require_version NAME COMMAND MINIMUM ACTUAL HOW-TO-GET-IT
require_version() {
  printf '%s\n' "$3" "${4:-0}" | sort -CV && return
  echo "warpcc needs $1 $3 or later, but '$2' is ${4:-missing}. To get it: $5" >&2
  exit 1
}
export CXX=${CXX:-g++} CC=${CC:-gcc}
require_version GCC "$CXX" 16 "$("$CXX" -dumpfullversion 2>/dev/null)" \
  "install your distribution's g++-16, or conda-forge's gxx=16, and set CXX and CC"
require_version CMake cmake 4.4 "$(cmake --version 2>/dev/null | grep -om1 '[0-9.]*$')" \
  "pip install 'cmake>=4.4'"

is_toolkit() {
  [ -x "$1/bin/ptxas" ] && grep -qs 'define CUDA_VERSION 13' "$1/include/cuda.h" &&
    [ -f "$1/include/cupti.h" -o -f "$1/extras/CUPTI/include/cupti.h" ]
}

find_toolkit() {
  local ptxas directory
  ptxas=$(realpath -q "$(command -v ptxas)" || true)
  directory=${ptxas%/bin/ptxas}
  # The ptxas on PATH may be a script, in a prefix whose links lead into the toolkit.
  [ ! -L "$directory/nvvm" ] || directory=$(realpath "$directory/nvvm/..")
  for directory in "${CUDA_PATH:-}" "${CUDA_HOME:-}" "$PWD/build/cuda" "$directory" /usr/local/cuda; do
    if [ -n "$directory" ] && is_toolkit "$directory"; then
      realpath -s "$directory"
      return
    fi
  done
  return 1
}

fetch_toolkit() {
  echo "No CUDA 13 toolkit was found. Fetching NVIDIA's wheels into build/cuda, under NVIDIA's licence."
  local wheels=build/cuda-wheels library
  rm -rf $wheels
  python3 -m venv build/venv
  build/venv/bin/pip install -q --disable-pip-version-check --no-deps --only-binary :all: \
    --target $wheels -r scripts/cuda-wheels.txt
  # Wheels hold no symbolic links, and `-lcudart` needs libcudart.so.
  for library in $wheels/nvidia/cu13/lib/*.so.*; do
    [ -e "${library%%.so.*}.so" ] || ln -s "${library##*/}" "${library%%.so.*}.so"
  done
  # CMake 3.25.1 stops without the library that this one has replaced.
  ln -s libnvtx3interop.so $wheels/nvidia/cu13/lib/libnvToolsExt.so
  ln -s lib $wheels/nvidia/cu13/lib64
  mv -T $wheels/nvidia/cu13 build/cuda
  rm -rf $wheels
}

find_toolkit >/dev/null || fetch_toolkit
toolkit=$(find_toolkit)
[ "$toolkit" != "$PWD/build/cuda" ] || [ -e "$build/cuda" ] || {
  mkdir -p "$build"
  ln -s "$toolkit" "$build/cuda"
}
cmake -S . -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DWARPCC_CUDA_PATH="$toolkit" "${@:2}"
