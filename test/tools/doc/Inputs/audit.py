"""Prints what the notes claim and the programs do not try, and links that lead nowhere.

Arguments: the notes' directory, a file with every name in the reference, then the programs.
"""

import re
import sys
from pathlib import Path

notes, listing, *programs = map(Path, sys.argv[1:])
names = set(listing.read_text().split())
code = "".join(program.read_text() for program in programs)
statements = [" ".join(statement.split()) for statement in code.split(";")]
text = "".join(file.read_text() for file in notes.glob("*.txt"))
names.update(" ".join(re.findall(r"^Also:(.*(?:\n  .*)*)", text, re.MULTILINE)).split())
# A toolkit may come without its libraries.
links = [name for name in re.findall(r"^See: (.*)", text, re.MULTILINE) for name in name.split()]
problems = {f"no entry {name}" for name in set(links) - names if not re.match("cublas|cufft", name)}


def is_tried(name, claim=""):
    return any(re.search(rf"{claim}.*\b{name}\b", statement) for statement in statements)


contracts = 0
for entry in re.split(r"^# ", text, flags=re.MULTILINE)[1:]:
    if "\nBefore:" not in entry:
        continue
    claims = ["", *(rf"FAILS\({error}," for error in re.findall(r"\nError (\w+):", entry))]
    claims += ["WAITS"] * ("\nBlocks: Yes" in entry) + ["PASSES"] * ("\nBlocks: No" in entry)
    for name in entry.split("\n")[0].split():
        contracts += 1
        problems |= {f"{name}: untried {claim}" for claim in claims if not is_tried(name, claim)}
        parts = ["Summary", "After", "Effects"] + ["Blocks", "Order"] * name.startswith("cu")
        problems |= {f"{name}: no {part}" for part in parts if f"\n{part}:" not in entry}

print(*sorted(problems), f"{contracts} contracts", sep="\n")
sys.exit(bool(problems) or contracts < 80)
