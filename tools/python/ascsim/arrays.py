"""Tells the simulator where the arrays end whose addresses go to a kernel."""

from __future__ import annotations

import ctypes
import functools
import sys
import weakref
from typing import Any

from .installation import library

_noted: set[tuple[int, int]] = set()


def _forget(bounds: tuple[int, int]) -> None:
    _noted.discard(bounds)
    library().ascsim_note_array(bounds[0], 0, 0)


def _note(owner: object, first: int, size: int) -> None:
    if (first, size) not in _noted:
        _noted.add((first, size))
        library().ascsim_note_array(first, size, 0)
        weakref.finalize(owner, _forget, (first, size)).atexit = False


def _note_numpy(array: Any) -> None:
    """A kernel that is given a slice may use the whole array. The bounds of borrowed memory are unknown."""
    while hasattr(array.base, "flags"):
        array = array.base
    if array.flags.owndata:
        _note(array, array.__array_interface__["data"][0], array.nbytes)


def pointer(array: Any) -> ctypes.c_void_p:
    """The address of a NumPy array or a PyTorch tensor, for a call through ctypes."""
    if hasattr(array, "untyped_storage"):
        storage = array.untyped_storage()
        if array.is_cpu:  # the device notes its own
            _note(storage, storage.data_ptr(), storage.nbytes())
        return ctypes.c_void_p(array.data_ptr())
    _note_numpy(array)
    return ctypes.c_void_p(array.__array_interface__["data"][0])


def watch_numpy() -> None:
    """Notes every array whose `.ctypes` is read. NumPy has no public hook for that."""
    for name in ("numpy._core._internal", "numpy.core._internal"):
        helper = getattr(sys.modules.get(name), "_ctypes", None)
        if helper is not None:
            _watch(helper)
            return


@functools.cache
def _watch(helper: Any) -> None:
    make = helper.__init__

    def make_and_note(self: object, array: Any, *rest: object) -> None:
        make(self, array, *rest)
        _note_numpy(array)

    helper.__init__ = make_and_note
