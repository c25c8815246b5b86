#!/bin/bash
# Writes the wheel and the tarball into the directory named, or into build/dist.
set -euo pipefail
out=$(realpath -m "${1:-$(dirname "$0")/../build/dist}")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$PWD/build/venv/bin:$PATH

pip wheel -q --no-build-isolation --no-deps --no-index --wheel-dir "$scratch" .
# The tag names the oldest glibc that has every symbol which the binaries use.
auditwheel repair --patcher none --wheel-dir "$out" "$scratch"/*.whl
cpack --config build/CPackConfig.cmake -B "$scratch"
mv "$scratch"/*.tar.gz "$out"
ls "$out"/warpcc-*
