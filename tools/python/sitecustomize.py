"""Runs at the start of every Python under `ascsim exec`, so that the bounds of NumPy's arrays are known."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import sys
from pathlib import Path


def _before_call(event: str, _: object) -> None:
    # Loading a library or one of its functions comes before the first call of a kernel.
    if event in ("ctypes.dlopen", "ctypes.dlsym") and "numpy" in sys.modules:
        importlib.import_module("ascsim.arrays").watch_numpy()


def _run_hidden_namesake() -> None:
    others = [folder for folder in sys.path if Path(folder).resolve() != Path(__file__).resolve().parent]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if sys.version_info >= (3, 9):  # noqa: UP036
    sys.addaudithook(_before_call)
_run_hidden_namesake()
