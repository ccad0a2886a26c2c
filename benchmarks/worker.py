"""Run one contender in this fresh process: `worker MODULE FUNCTION OUTPUT [ARGUMENT]`."""

import importlib
import pickle
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np


def main(module: str, name: str, output: str, *arguments: str) -> None:
    function = getattr(importlib.import_module(f"benchmarks.{module}"), name)
    takes_points = arguments and arguments[0].endswith(".npy")
    work = function(np.load(arguments[0])) if takes_points else partial(function, *arguments)
    start = time.perf_counter()
    answer = work()
    Path(output).write_bytes(pickle.dumps((time.perf_counter() - start, answer)))


if __name__ == "__main__":
    main(*sys.argv[1:])
