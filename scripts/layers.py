"""Checks that each source includes only its own layer and the layers that it links."""

import re
from pathlib import Path


def read_allowed_layers() -> dict[str, set[str]]:
    """Maps each layer to itself and to its direct and indirect dependencies."""
    allowed_layers: dict[str, set[str]] = {"runtime": {"runtime"}}
    build_script = Path("src/CMakeLists.txt").read_text()
    for layer, libraries in re.findall(r"^add_layer\((\w+) \w+ (.*)\)", build_script, re.M):
        dependencies = (allowed_layers.get(library, set()) for library in libraries.split())
        allowed_layers[layer] = {layer, "runtime"}.union(*dependencies)
    return allowed_layers


def check_layers(files: list[Path]) -> str:
    """Returns one error line for each forbidden include in `files`."""
    allowed_layers = read_allowed_layers()
    errors = []
    for file in files:
        layer = file.parts[1] if file.parts[0] == "src" else file.parts[0]
        if layer not in allowed_layers:
            continue
        for line_number, line in enumerate(file.read_text().splitlines(), 1):
            match = re.match(r'#\s*include "(?:src/)?(\w+)/', line)
            if match and match[1] in allowed_layers.keys() - allowed_layers[layer]:
                errors.append(
                    f"{file}:{line_number}: error: layer '{layer}' may not include '{match[1]}'\n"
                )
    return "".join(errors)
