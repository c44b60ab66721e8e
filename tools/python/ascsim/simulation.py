"""A run inside this process."""

from __future__ import annotations

import ctypes
import json
import os
from typing import Any, ClassVar

from .arrays import watch_numpy
from .installation import library
from .options import words_of
from .result import RequestError, Summarised


def _answer(text: bytes) -> Any:
    answer = json.loads(text)
    if isinstance(answer, dict) and "refused" in answer:
        raise RequestError(answer["refused"])
    return answer


class Simulation(Summarised):
    """While it is open, the launches of every library that ascsim built go to it. The innermost one takes them."""

    _open: ClassVar[list[Simulation]] = []

    def __init__(self, *, out: str | os.PathLike[str] | None = None, **options: object) -> None:
        self.out = out
        self._words = [os.fsencode(word) for word in words_of(options)]
        self._kept: dict[str, Any] | None = None
        self._kept_text = ""

    def __enter__(self) -> Simulation:
        if self._open and self._open[-1].launches:
            raise RequestError("the Simulation around this one has launches already; open this one before them")
        try:
            self.restart()
        except RequestError:
            self._hand_back()
            raise
        self._open.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._kept_text = self.findings_as_text()
            self._kept = self._ask(self.out or "")
        finally:
            self._open.remove(self)
            self._hand_back()

    @property
    def summary(self) -> dict[str, Any]:
        if self._is_innermost():
            return self._ask("")
        if self._kept is None:
            raise RequestError("this Simulation has no result yet; use it in a `with` statement")
        return self._kept

    def findings_as_text(self) -> str:
        """The errors and warnings, as the terminal shows them."""
        return str(_answer(library().ascsim_findings_as_text())) if self._is_innermost() else self._kept_text

    def write_files(self, folder: str | os.PathLike[str]) -> None:
        """The summary, trace and report of the launches so far."""
        self._ask(folder)

    def restart(self) -> None:
        """Forgets the launches so far. The device's memory stays."""
        watch_numpy()
        _answer(library().ascsim_begin(len(self._words), (ctypes.c_char_p * len(self._words))(*self._words)))

    def _is_innermost(self) -> bool:
        return self._open[-1:] == [self]

    def _ask(self, folder: str | os.PathLike[str]) -> dict[str, Any]:
        return dict(_answer(library().ascsim_summary(os.fsencode(folder))))

    def _hand_back(self) -> None:
        if self._open:
            self._open[-1].restart()
        else:
            library().ascsim_end()
