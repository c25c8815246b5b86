"""The `// name: words` lines that a test program opens with."""

import itertools
import shlex


def directive(source, name):
    """The words after each `// name:` in the opening comment."""
    lines = source.read_text(errors="replace").splitlines()
    prefix = f"// {name}:"
    return [
        word
        for line in itertools.takewhile(lambda line: line.startswith("//"), lines)
        if line.startswith(prefix)
        for word in shlex.split(line.removeprefix(prefix))
    ]
