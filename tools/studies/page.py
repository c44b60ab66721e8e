"""Puts a study's exhibits into its page and the files beside it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import charts
from exhibits import Exhibit, StudyError, Table

_FIGURE = re.compile(r"([-+−]?[\d.,]+[%×]?)?")
_TABLE_PLACE = re.compile(r"^<!-- table (\S+) -->\n(?:\|.*\n|\n)*<!-- end -->$", re.MULTILINE)


def _markdown(key: str, table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        if len(cells) != len(table.header):
            raise StudyError(f"table {key} has {len(table.header)} columns, but the row {list(cells)}")
        return "| " + " | ".join(cells) + " |\n"

    body = "".join(line(row) for row in table.rows)
    rules = ("--:" if all(map(_FIGURE.fullmatch, column)) else "---" for column in zip(*table.rows, strict=True))
    return f"<!-- table {key} -->\n\n{line(table.header)}|{'|'.join(rules)}|\n{body}\n<!-- end -->"


def render(page: Path, exhibits: Mapping[str, Exhibit]) -> dict[Path, str]:
    """What the page and each of its pictures should hold."""
    text = page.read_text(encoding="utf-8")
    places = _TABLE_PLACE.findall(text)
    tables: dict[str, str] = {}
    files: dict[Path, str] = {}
    for key, exhibit in exhibits.items():
        if isinstance(exhibit, Table):
            if key not in places:
                raise StudyError(f"{page} has no place for a table; add '<!-- table {key} -->' and '<!-- end -->'")
            tables[key] = _markdown(key, exhibit)
        else:
            picture = page.with_name(f"{page.stem}-{key}.svg")
            if f"]({picture.name})" not in text:
                raise StudyError(f"{page} does not show a picture; add '![{exhibit.title}]({picture.name})'")
            files[picture] = charts.draw(exhibit)
    for key in places:
        if key not in tables:
            raise StudyError(f"{page} has a table {key} that its study does not make; remove it, or add it there")
    files[page] = _TABLE_PLACE.sub(lambda place: tables[place[1]], text)
    return files
