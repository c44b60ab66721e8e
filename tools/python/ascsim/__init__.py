"""Runs kernels on ascsim, and gives their results as objects. docs/python.md is the manual."""

from .arrays import pointer
from .command import compile, run
from .result import Finding, Launch, RequestError, Result, Site
from .simulation import Simulation

__all__ = ["Finding", "Launch", "RequestError", "Result", "Simulation", "Site", "compile", "pointer", "run"]
