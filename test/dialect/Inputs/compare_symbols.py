"""compare_symbols.py GCC checks that a .cu file's templates have GCC's symbols."""

import itertools
import subprocess
import sys
from pathlib import Path

PRELUDE = """
#include <concepts>
#include <type_traits>
#include <utility>
template <class T> struct Trait { static constexpr bool value = true; using Nested = Trait; };
namespace outer { namespace inner {
template <class T> struct Trait : std::true_type {
  template <class U> struct Member : std::true_type {};
};
template <class T> constexpr bool flag = true;
template <class T> constexpr bool test() { return true; }
template <class T> concept Small = sizeof(T) < 99;
} }
template <class T> using Alias = outer::inner::Trait<T *>;
struct Item { static constexpr bool value = true; using Inner = std::true_type; };
"""
CONDITIONS = [
    "Trait<T>::value",
    "T::value",
    "T::Inner::value",
    "Trait<T>::Nested::value",
    "outer::inner::Trait<T>::value",
    "outer::inner::Trait<T>::template Member<T>::value",
    "Alias<T>::value",
    "outer::inner::flag<T>",
    "outer::inner::test<T>()",
    "std::is_class<T>::value",
    "std::is_class_v<T>",
    "!std::is_same<T, int>::value",
    "(std::is_class<T>::value && !std::is_same_v<T, float> && Trait<T>::value)",
    "std::is_reference<decltype(std::declval<T>())>::value",
    "(sizeof(T) < 99)",
]
SIGNATURES = [
    "template <class T> typename std::enable_if<{0}, T>::type {1}(T)",
    "template <class T> std::enable_if_t<{0}> {1}(Trait<T>, T *)",
    "template <class T, std::enable_if_t<{0}, int> = 0> void {1}(T)",
    "template <class T> void {1}(T, std::enable_if_t<{0}> * = nullptr)",
    "template <class T> requires({0}) void {1}(T)",
    "template <class T> void {1}(T) requires({0})",
]
CONSTRAINED = [
    "template <std::copyable T> void {0}(T)",
    "template <outer::inner::Small T> void {0}(T)",
    "template <class T, auto N = 1, std::size_t M = sizeof(T)> void {0}(T)",
    "template <class T> requires std::convertible_to<T, Item> void {0}(T)",
    "template <class T> requires std::copyable<T> void {0}(T)",
    "template <class T> requires outer::inner::Small<T> && std::copyable<T> void {0}(T)",
]


def list_symbols(command):
    subprocess.run([*command, "-std=c++20", "-w", "-c", "-o", "symbols.o"], check=True)
    lines = subprocess.check_output(["nm", "symbols.o"], text=True).splitlines()
    return {line.split()[-1] for line in lines if "function_" in line}


def main(gcc):
    pairs = itertools.product(SIGNATURES, CONDITIONS)
    patterns = [signature.format(condition, "{0}") for signature, condition in pairs] + CONSTRAINED
    lines = [PRELUDE]
    for index, pattern in enumerate(patterns):
        # A declaration gives a reference, and a definition's static variable must be shared.
        body = ";" if index % 2 else " {{ static int count = ++*new int; throw count; }}"
        lines += [(pattern + body).format(f"function_{index}")]
        lines += [f"auto *use_{index} = &function_{index}<Item>;"]
    for name in ("symbols.cu", "symbols.cpp"):
        Path(name).write_text("\n".join(lines))
    expected = list_symbols([gcc, "-fabi-compat-version=0", "symbols.cpp"])
    actual = list_symbols(["warpcc", "-ccbin", gcc, "symbols.cu"])
    for symbol in sorted(expected ^ actual, key=lambda symbol: symbol.split("function_")[1][:3]):
        print("GCC:   " if symbol in expected else "warpcc:", symbol)
    print(f"{len(expected - actual)} of {len(expected)} symbols differ")


if __name__ == "__main__":
    main(sys.argv[1])
