"""Gives PyTorch the device "npu" as it is imported, as the vendor's package does."""

import importlib
import warnings


def load() -> None:
    try:
        importlib.import_module("torch_npu")
    except (ImportError, OSError) as error:
        # A script that only prepares data must still run.
        warnings.warn(f'PyTorch has no device "npu": {error}', stacklevel=1)
