"""Keywords as the command's options."""

from __future__ import annotations

from collections.abc import Mapping


def words_of(options: Mapping[str, object]) -> list[str]:
    """True is a switch, None leaves the option out, a list repeats it, and a dict gives NAME=VALUE for each entry."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words.append(flag if value else f"{flag}=0")
        elif isinstance(value, Mapping):
            words += [f"{flag}={key}={item}" for key, item in value.items()]
        elif isinstance(value, (list, tuple)):
            words += [f"{flag}={item}" for item in value]
        elif value is not None:
            words.append(f"{flag}={value}")
    return words
