"""What a study gives back: tables and charts, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


class StudyError(Exception):
    """A study cannot be made; the message says why, and what to do."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Bars:
    """Horizontal bars. Each series has a value for each label; they lie side by side unless stacked."""

    title: str
    unit: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]
    stacked: bool = False


@dataclass(frozen=True)
class Lines:
    """A line for each series, over evenly spaced labels. A value of None leaves its point out."""

    title: str
    unit: str
    axis: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float | None]]


Exhibit = Table | Bars | Lines
