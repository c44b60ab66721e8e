"""Finds the command and the library, which this package does not contain."""

from __future__ import annotations

import ctypes
import functools
import shutil
from pathlib import Path

from .result import RequestError


@functools.cache
def program() -> Path:
    """That of the installation which holds this package, or else the one on the PATH."""
    for folder in Path(__file__).resolve().parents:
        if folder.match("lib/ascsim/toolkit"):
            return folder.parents[2] / "bin/ascsim"
    found = shutil.which("ascsim")
    if found is None:
        raise RequestError("the command `ascsim` is not on the PATH; install it, or add its folder")
    return Path(found).resolve()


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(program().parents[1] / "lib/libascsim.so"), ctypes.RTLD_GLOBAL)
    for call in (loaded.ascsim_begin, loaded.ascsim_summary, loaded.ascsim_findings_as_text, loaded.aclrtGetSocName):
        call.restype = ctypes.c_char_p
    loaded.ascsim_note_array.argtypes = [ctypes.c_int64] * 3
    loaded.ascsim_tell_command.restype = ctypes.c_char_p
    loaded.ascsim_now_us.restype = ctypes.c_double
    return loaded
