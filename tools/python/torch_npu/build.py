"""Compiles device.cpp for the PyTorch in use, once."""

from __future__ import annotations

import ctypes
import fcntl
import functools
import hashlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

import torch

from ascsim.installation import library

SOURCE = Path(__file__).with_name("device.cpp")


def _command() -> list[str]:
    home = Path(torch.__file__).parent
    return [
        *shlex.split(os.environ.get("CXX", "c++")),
        *("-std=c++20", "-shared", "-fPIC", "-w", f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"),
        *(f"-I{home / 'include'}", "-idirafter", f"{sys.prefix}/include"),  # conda's headers lie apart
        *(str(SOURCE), f"-L{home / 'lib'}", "-lc10", "-ltorch_cpu"),
    ]


@functools.cache
def device_library() -> ctypes.CDLL:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ascsim")
    folder = Path(os.environ.get("ASCSIM_CACHE") or usual, "torch")
    key = hashlib.sha256(repr((_command(), torch.__version__, torch.version.git_version, SOURCE.read_bytes())).encode())
    built = folder / f"{key.hexdigest()[:16]}.so"
    folder.mkdir(parents=True, exist_ok=True)
    with built.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not built.exists():
            print("ascsim: building the device for this PyTorch, once", file=sys.stderr)
            draft = built.with_suffix(".draft")
            done = subprocess.run([*_command(), "-o", draft], capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise ImportError(f"ascsim needs a C++20 compiler and PyTorch's headers:\n{done.stderr[-2000:]}")
            draft.replace(built)
    library()
    # Extensions count on the vendor's library to bring this one in.
    ctypes.CDLL(str(Path(torch.__file__).parent / "lib/libtorch_python.so"), ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(str(built))
