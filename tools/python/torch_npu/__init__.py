"""Stands in for the vendor's torch_npu: the device "npu" is ascsim. docs/python.md says what exists."""

from __future__ import annotations

from typing import NoReturn

import torch

from . import npu
from .build import device_library
from .operators import npu_rms_norm, npu_swiglu

__all__ = ["npu", "npu_rms_norm", "npu_swiglu"]
__version__ = str(torch.__version__)

device_library()
torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend()


def _autoload() -> None:
    """PyTorch calls this if the vendor's package is installed too. The import has done the work."""


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"torch_npu.{name} is not supported: ascsim has few of the vendor's operators")
