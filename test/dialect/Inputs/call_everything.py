"""Reads a preprocessed CUDA source, and prints one that calls each device function it declares.

Each call is compiled, but never run: its arguments and its result go through unknown memory.
"""

import re
import sys

ATTRIBUTE = r"__attribute__\s*\(\((?:[^()\"]|\"[^\"]*\"|\((?:[^()\"]|\"[^\"]*\")*\))*\)\)"
FUNCTION = re.compile(r"(?<![\w:])(\w+)\s*\(([^()]*)\)[\s\w()]*$")
QUALIFIERS = {'extern "C"': "", 'extern "C++"': "", "namespace std": "std::"}
# The runtime API needs relocatable code, the builtins take literals, and no GPU has the old votes.
SKIPPED = re.compile(r"(__)?cuda[A-Z]|__nvvm|__[hibd]?mma_|(__)?(any|all|ballot)$")

HARNESS = """
#include <type_traits>
template <class T> __device__ T argument(char *memory, int index) {
  return *reinterpret_cast<std::remove_reference_t<T> *>(memory + 64 * index);
}
template <class... T, class Call> __device__ void use(char *memory, void (*)(T...), Call call) {
  int index = 0;
  if constexpr (std::is_void_v<std::invoke_result_t<Call, T...>>)
    call(argument<T>(memory, index++)...);
  else
    new (memory) auto(call(argument<T>(memory, index++)...));
}
#define CALL(name, ...) \\
  use(memory += 1024, (void (*)(__VA_ARGS__))0, [](auto &&...each) { return name(each...); });
"""


def declarations(text):
    """The qualifier and the text of each declaration that is global or in std, without its body."""
    text = re.sub(r"^\s*#.*", "", text, flags=re.MULTILINE)
    text = re.sub(ATTRIBUTE, lambda found: " @ " * ("((device))" in found[0]), text)
    scopes, current = [], ""
    for piece in re.findall(r"\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)'|[{};]|[^{};\"']+", text):
        if piece not in "{};":
            current += piece
            continue
        current = " ".join(current.split())
        if None not in scopes:
            yield "".join(scopes), current
        if piece == "{":
            scopes.append(QUALIFIERS.get(current))
        elif piece == "}":
            scopes.pop()
        current = ""


def calls(text):
    for qualifier, declaration in declarations(text):
        found = FUNCTION.search(re.sub(r"\b(noexcept|throw) ?\(\w*\)", "", declaration))
        if "@" not in declaration or re.search(r"\b(template|operator)\b|\.\.\.", declaration):
            continue
        if found and not SKIPPED.match(found[1]):
            yield f"CALL({qualifier}{found[1]}, {re.sub(r'=[^,]*', '', found[2])})"


def main():
    everything = list(dict.fromkeys(calls(sys.stdin.read())))
    print(HARNESS)
    for first in range(0, len(everything), 50):
        print(f"__global__ void from{first}(char *memory) {{")
        print(*everything[first : first + 50], "}", sep="\n")


if __name__ == "__main__":
    main()
