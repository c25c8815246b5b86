"""Loads a cubin on the GPU, and checks a JSON report of it against the driver's own answers."""

import ctypes
import json
import sys
from pathlib import Path

driver = ctypes.CDLL("libcuda.so.1")
MAX_THREADS, SHARED, LOCAL, REGISTERS, MAX_DYNAMIC_SHARED = 0, 1, 3, 4, 8


def ask(function, kind, *arguments):
    answer = kind()
    assert function(ctypes.byref(answer), *arguments) == 0, function.__name__
    return answer


assert driver.cuInit(0) == 0
driver.cuCtxSetCurrent(ask(driver.cuDevicePrimaryCtxRetain, ctypes.c_void_p, 0))
module = ask(driver.cuModuleLoad, ctypes.c_void_p, sys.argv[2].encode())
kernels = json.loads(Path(sys.argv[1]).read_text())["kernels"]
problems, points = [], 0
for kernel in kernels:
    function = ask(driver.cuModuleGetFunction, ctypes.c_void_p, module, kernel["symbol"].encode())
    attribute = {
        key: ask(driver.cuFuncGetAttribute, ctypes.c_int, key, function).value
        for key in (MAX_THREADS, SHARED, LOCAL, REGISTERS)
    }
    for field, key in [("registers", REGISTERS), ("shared_bytes", SHARED), ("stack_bytes", LOCAL)]:
        if kernel[field] != attribute[key]:
            problems.append(f"{kernel['name']}: {field} {kernel[field]}, not {attribute[key]}")
    dynamic = (kernel["launch"] or {}).get("dynamic_shared_bytes") or 0
    driver.cuFuncSetAttribute(function, MAX_DYNAMIC_SHARED, dynamic)
    for point in kernel["occupancy"]:
        points += 1
        # The driver's occupancy ignores launch bounds, though a launch does not.
        blocks = 0
        if point["threads"] <= attribute[MAX_THREADS]:
            occupancy = driver.cuOccupancyMaxActiveBlocksPerMultiprocessor
            shape = point["threads"], ctypes.c_size_t(dynamic)
            blocks = ask(occupancy, ctypes.c_int, function, *shape).value
        if point["blocks"] != blocks:
            problems.append(f"{kernel['name']}: {point}, not {blocks} blocks")
print(f"{len(kernels)} kernels, {points} block sizes, {len(problems)} differences")
sys.exit("\n".join(problems[:6]) or None)
