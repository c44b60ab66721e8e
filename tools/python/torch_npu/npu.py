"""torch.npu. Every device index means the one simulated chip, and every stream its one queue."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn

import torch

from ascsim.installation import library

from .build import device_library

# These only steer the vendor's operators.
config = SimpleNamespace(allow_internal_format=False)


def set_compile_mode(jit_compile: bool = False) -> None:
    pass


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def _is_in_bad_fork() -> bool:
    return False


def device_count() -> int:
    return 1


def current_device() -> int:
    return int(device_library().ascsim_torch_device())


def set_device(chosen: Any) -> None:
    index = chosen if isinstance(chosen, int) else torch.device(chosen).index
    if index is not None and index >= 0:
        device_library().ascsim_torch_set_device(index)


@contextlib.contextmanager
def device(chosen: Any) -> Iterator[None]:
    before = current_device()
    set_device(chosen)
    try:
        yield
    finally:
        set_device(before)


def synchronize(device: Any = None) -> None:
    """A launch has ended when it returns."""


def empty_cache() -> None:
    """Freed tensors are not kept."""


def manual_seed(seed: int) -> None:
    """The device draws from the CPU's generator."""
    torch.default_generator.manual_seed(seed)


manual_seed_all = manual_seed


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    cube_core_num: int
    vector_core_num: int
    total_memory: int
    L2_cache_size: int


def get_device_name(device: Any = None) -> str:
    return str(library().aclrtGetSocName().decode())


def get_device_properties(device: Any = None) -> DeviceProperties:
    def figure(attribute: int) -> int:
        value = ctypes.c_int64()
        library().aclrtGetDeviceInfo(0, attribute, ctypes.byref(value))
        return value.value

    cubes, vectors, memory, l2 = 102, 201, 301, 302  # of aclrtDevAttr
    return DeviceProperties(get_device_name(), *map(figure, (cubes, vectors, memory, l2)))


@functools.cache
def _say_what_is_timed() -> None:
    print("ascsim: events measure simulated launches; PyTorch's own operators take no time", file=sys.stderr)


class Event:
    def __init__(self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> None:
        self._time_us: float | None = None

    def record(self, stream: Stream | None = None) -> None:
        self._time_us = library().ascsim_now_us()

    def elapsed_time(self, end: Event) -> float:
        """In milliseconds."""
        if self._time_us is None or end._time_us is None:
            raise RuntimeError("both events must be recorded before their time is read")
        _say_what_is_timed()
        return (end._time_us - self._time_us) / 1000

    def query(self) -> bool:
        return True

    def wait(self, stream: Stream | None = None) -> None:
        synchronize()

    def synchronize(self) -> None:
        synchronize()


class Stream:
    npu_stream = 0
    _as_parameter_ = ctypes.c_void_p(npu_stream)

    def __init__(self, device: Any = None, priority: int = 0) -> None:
        self.device = torch.device("npu", current_device())

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def query(self) -> bool:
        return True

    def synchronize(self, *_: object) -> None:
        synchronize()

    wait_event = wait_stream = synchronize


current_stream = default_stream = Stream
stream = contextlib.nullcontext


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"torch.npu.{name} is not supported by ascsim")
