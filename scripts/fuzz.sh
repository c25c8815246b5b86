#!/bin/bash
# fuzz.sh BUILD SECONDS [TARGET...] runs each fuzzer of a sanitized build, or those named.
# What they learn, and any input that fails, stays in BUILD/fuzz/TARGET.
set -euo pipefail
build=$(realpath "$1") seconds=$2
root=$(realpath "$(dirname "$0")/..")
seeds=$root/test/fuzz/seeds
targets=${*:3}

for target in ${targets:-$(ls "$seeds")}; do
  mkdir -p "$build/fuzz/$target/corpus"
  cd "$build/fuzz/$target"
  # The words that a parser knows are the strings in its source.
  place=$(sed -n 's|^// words: ||p' "$root/test/fuzz/$target.cpp")
  grep -rhoE '"[-[:alnum:]_.:%/<>=!&|]{2,40}"' "$root/$place" | sort -u >words
  "$build/bin/fuzz-$target" -max_total_time="$seconds" -timeout=60 -max_len=4096 -dict=words \
    -close_fd_mask=3 -print_funcs=0 corpus "$seeds/$target"
done
