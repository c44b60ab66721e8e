"""What runs in a process of its own."""

from __future__ import annotations

import ctypes
import importlib
import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from .installation import program
from .options import words_of
from .result import RequestError, Result

PathLike = Union[str, "os.PathLike[str]"]
KERNEL_AT_FAULT, REQUEST_AT_FAULT = 1, 2


def _call(*words: PathLike) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([program(), *words], capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode == REQUEST_AT_FAULT:
        raise RequestError(done.stderr.strip())
    if done.returncode not in (0, KERNEL_AT_FAULT):
        raise RuntimeError(f"ascsim ended with status {done.returncode}: {done.stderr.strip()}")
    return done


def _files_of(arrays: Mapping[str, Any], folder: Path) -> dict[str, PathLike]:
    folder.mkdir()
    files: dict[str, PathLike] = {}
    for name, array in arrays.items():
        is_file = isinstance(array, (str, os.PathLike))
        files[name] = array if is_file else folder / f"{len(files)}.npy"
        if not is_file:
            importlib.import_module("numpy").save(files[name], array)
    return files


def run(
    *kernel: PathLike,
    inputs: Mapping[str, Any] | None = None,
    expect: Mapping[str, Any] | None = None,
    arguments: Sequence[object] = (),
    out: PathLike | None = None,
    **options: object,
) -> Result:
    """As `ascsim run`. A faulty kernel gives a result that is not `ok`, and a faulty request raises RequestError."""
    with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
        folder = Path(out) if out is not None else Path(scratch, "out")
        options["in"] = _files_of(inputs or {}, Path(scratch, "in"))
        options["expect"] = _files_of(expect or {}, Path(scratch, "expect"))
        tail = ["--", *map(str, arguments)] if arguments else []
        done = _call("run", *kernel, *words_of(options), f"--out={folder}", "--json", *tail)
        summary = json.loads(done.stdout)
        if not isinstance(summary, dict):
            raise RequestError("this run has several cases; call ascsim.run once for each")
        report = folder / "report.html"
        saved = sorted(folder.glob("*.npy")) if options.get("save") else []
        return Result(
            summary,
            ok=done.returncode == 0,
            output=done.stderr,
            report=report.read_text(encoding="utf-8") if report.exists() else None,
            tensors={file.stem: importlib.import_module("numpy").load(file) for file in saved},
        )


def compile(*sources: PathLike, flags: Sequence[str] = ()) -> ctypes.CDLL:
    """Builds the files into a library with `ascsim cc`, and loads it."""
    with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
        built = str(Path(scratch, "kernels.so"))
        done = _call("cc", "-fPIC", "-shared", *flags, *sources, "-o", built)
        if done.returncode != 0:
            raise RequestError(done.stderr.strip())
        return ctypes.CDLL(built)
