#!/usr/bin/env python3
"""Finds convergence barriers that ptxas has left unbalanced in machine code.

Usage: find_unbalanced_barriers.py CUBIN...     (needs nvdisasm on PATH)

A lane that enters a region at `BSSY Bn` must leave it by `BSYNC Bn`, `BREAK Bn` or `EXIT`. If it
branches out any other way, the warp does not reconverge, and its parts then overwrite each other's
uniform registers. The exit status is 1 if any kernel has such a region.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

INSTRUCTION = re.compile(r"\s*/\*([0-9a-f]+)\*/\s+(?:@(!?U?P\w+) )?(\w+)\S*\s*(.*?)\s*;")


@dataclass
class Instruction:
    address: str
    predicate: str | None
    opcode: str
    operands: str

    def get_barrier(self) -> str:
        return str(re.findall(r"\bB\d+", self.operands)[0])

    def get_conditions(self) -> list[str]:
        """BRA and BREAK take effect if their guard and their predicate operand both hold."""
        operand = re.match(r"(!?U?P\d|~?UR\w+|CONV),", self.operands)
        conditions = [self.predicate] if self.predicate else []
        return [*conditions, operand[1]] if operand else conditions


@dataclass
class Kernel:
    name: str
    instructions: list[Instruction] = field(default_factory=list)
    label_indices: dict[str, int] = field(default_factory=dict)


def parse_kernels(listing: str) -> list[Kernel]:
    kernels: list[Kernel] = []
    for line in listing.splitlines():
        if section := re.match(r"\.text\.(\S+):", line):
            kernels.append(Kernel(section[1]))
        elif label := re.match(r"(\.L\w+):", line):
            kernels[-1].label_indices[label[1]] = len(kernels[-1].instructions)
        elif instruction := INSTRUCTION.match(line):
            kernels[-1].instructions.append(Instruction(*instruction.groups()))
    return kernels


def negate(condition: str) -> str:
    return condition[1:] if condition.startswith("!") else f"!{condition}"


def is_unbalanced(kernel: Kernel, start_index: int) -> bool:
    """Whether a lane gets from the BSSY at `start_index` to the BSYNC of an enclosing region."""
    barrier = kernel.instructions[start_index].get_barrier()
    # An instruction index, the inner regions that are open, and the conditions known to be true.
    worklist = [(start_index + 1, frozenset[str](), frozenset[str]())]
    visited = set()
    while worklist:
        state = index, inner, known = worklist.pop()
        if state in visited or index == len(kernel.instructions):
            continue
        visited.add(state)
        instruction = kernel.instructions[index]
        opcode, conditions = instruction.opcode, instruction.get_conditions()
        is_own = opcode in ("BSSY", "BSYNC", "BREAK") and instruction.get_barrier() == barrier
        if opcode == "BSSY":
            if is_own:
                return True
            worklist.append((index + 1, inner | {instruction.get_barrier()}, known))
        elif opcode == "BSYNC" and not is_own:
            if instruction.get_barrier() not in inner:
                return True
            worklist.append((index + 1, inner - {instruction.get_barrier()}, known))
        elif is_own or opcode in ("BRA", "BRX", "EXIT", "RET", "BPT"):
            # The lanes that go on have one of the conditions false.
            for condition in set(conditions) - known:
                learned = {negate(condition)} if is_own else set()
                worklist.append((index + 1, inner, known | learned))
            if opcode in ("BRA", "BRX") and known.isdisjoint(map(negate, conditions)):
                labels = re.findall(r"\.L\w+", instruction.operands)
                worklist += [(kernel.label_indices[label], inner, known) for label in labels]
        else:
            # Predicates are written by the first three operands at most.
            written = [name.strip() for name in instruction.operands.split(",")[:3]]
            kept = frozenset(name for name in known if name.lstrip("!") not in written)
            worklist.append((index + 1, inner, kept))
    return False


def find_unbalanced_barriers(cubin: str) -> Iterator[str]:
    for kernel in parse_kernels(subprocess.check_output(["nvdisasm", "-c", cubin], text=True)):
        addresses = [
            instruction.address
            for index, instruction in enumerate(kernel.instructions)
            if instruction.opcode == "BSSY" and is_unbalanced(kernel, index)
        ]
        if addresses:
            yield f"{cubin}: {kernel.name}: unbalanced BSSY at {' '.join(addresses)}"


def main() -> int:
    findings = [line for cubin in sys.argv[1:] for line in find_unbalanced_barriers(cubin)]
    print(*findings, f"{len(findings)} kernels have unbalanced barriers", sep="\n")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main())
