#!/bin/bash
# Installs whichever Debian packages the build needs and this machine lacks.
#   --tests     also those that the tests and linters need
#   --optimize  also those that scripts/optimize.sh needs
#   --check     install nothing, and fail if one is missing
set -euo pipefail

packages=(
  clang-22 libclang-22-dev lld-22 llvm-22-dev zlib1g-dev libzstd-dev libboost-context-dev
  libgtest-dev libgmock-dev ninja-build python3-venv
)
# Debian's g++ and cmake are the oldest that users may have, and the tests build programs with them.
[ "${1:-}" != --tests ] || packages+=(
  llvm-22-tools libclang-rt-22-dev clang-format-22 clang-tidy-22 clangd-22 python3-psutil git gdb
  g++ cmake neovim ccache distcc meson libopenmpi-dev openmpi-bin libtbb-dev
)
[ "${1:-}" != --optimize ] || packages+=(bolt-22 libbolt-22-dev)

if ! command -v dpkg-query >/dev/null; then
  [ -f build/build.ninja ] ||
    echo "This is not Debian, so install the equivalents of: ${packages[*]}"
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
    missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0
if [ "${1:-}" = --check ]; then
  echo "Building warpcc needs: apt-get install ${missing[*]}" >&2
  exit 1
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
if [ "$(id -u)" = 0 ]; then
  echo "Installing with apt-get: ${missing[*]}"
else
  echo "Installing with apt-get, through sudo: ${missing[*]}"
  apt=(sudo "${apt[@]}")
fi
# An unrelated source that fails to update need not stop the install.
"${apt[@]}" update || true
if ! apt-cache show clang-22 &>/dev/null; then
  echo "apt knows no clang-22. Debian 12 has it in the bookworm-security suite; other systems can" \
    "get it from apt.llvm.org. Add one of these to apt's sources, and run make again." >&2
  exit 1
fi
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
