"""What a run gives."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import Any


class RequestError(Exception):
    """ascsim refuses what it was asked, such as an unknown option or a file that does not compile."""


@dataclass(frozen=True)
class Site:
    file: str
    line: int


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str
    message: str
    fix: str
    sites: tuple[Site, ...]


@dataclass(frozen=True)
class Launch:
    kernel: str
    time_us: float
    cycles: int
    blocks: int


class Summarised:
    """The parts of summary.json that most callers want."""

    @property
    def summary(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def time_us(self) -> float:
        return float(self.summary["time_us"])

    @property
    def cycles(self) -> int:
        return int(self.summary["cycles"])

    @property
    def launches(self) -> list[Launch]:
        return [Launch(row["kernel"], row["time_us"], row["cycles"], row["blocks"]) for row in self.summary["launches"]]

    @property
    def findings(self) -> list[Finding]:
        """Errors and warnings."""
        return self._findings_of("error", "warning")

    @property
    def errors(self) -> list[Finding]:
        return self._findings_of("error")

    @property
    def advice(self) -> list[Finding]:
        return self._findings_of("advice")

    def _findings_of(self, *severities: str) -> list[Finding]:
        return [
            Finding(
                kind=row["kind"],
                severity=row["severity"],
                message=row["message"],
                fix=row["fix"],
                sites=tuple(Site(site["file"], site["line"]) for site in row["sites"]),
            )
            for row in self.summary["findings"]
            if row["severity"] in severities
        ]


@dataclass
class Result(Summarised):
    _summary: dict[str, Any] = field(repr=False)
    ok: bool
    output: str = field(repr=False)
    report: str | None = field(repr=False)
    tensors: dict[str, Any] = field(repr=False)

    @property
    def summary(self) -> dict[str, Any]:
        return self._summary

    def _repr_html_(self) -> str | None:
        """A notebook shows the report. The frame keeps its script and styles apart from the notebook's."""
        if self.report is None:
            return None
        return (
            f'<iframe sandbox="allow-scripts" width="100%" height="800" srcdoc="{html.escape(self.report)}"></iframe>'
        )
