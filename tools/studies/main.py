"""The command behind `tools/dev study`. README.md says how to write a study."""

import argparse
import difflib
import runpy
import sys
from pathlib import Path

import page
from exhibits import StudyError
from simulator import Simulator

_ROOT = Path(__file__).resolve().parents[2]


def make(definition: Path, target: Path, simulator: Simulator, *, check: bool) -> bool:
    """Brings a page and its pictures up to date, or only compares them. Returns whether they were."""
    if not target.is_file():
        raise StudyError(f"{definition} has no page; write {target}")
    study = runpy.run_path(str(definition)).get("study")
    if study is None:
        raise StudyError(f"{definition} must define study(simulator)")
    was_current = True
    for path, wanted in page.render(target, study(simulator)).items():
        found = path.read_text(encoding="utf-8") if path.exists() else ""
        if found == wanted:
            continue
        was_current = False
        if check:
            print(f"{path} is out of date; run tools/dev study {target.stem}, and read the page's prose again")
            if path == target:
                sys.stdout.writelines(difflib.unified_diff(found.splitlines(True), wanted.splitlines(True), n=0))
        else:
            path.write_text(wanted, encoding="utf-8")
            print(f"wrote {path}")
    if was_current:
        print(f"{target} is up to date")
    return was_current


def main() -> int:
    paths = sorted(_ROOT.glob("tools/studies/definitions/*.py"))
    definitions = {path.stem.replace("_", "-"): path for path in paths}
    parser = argparse.ArgumentParser(prog="tools/dev study", description="Remakes a study's tables and pictures.")
    parser.add_argument("name", choices=[*definitions, "all"])
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a page is out of date")
    arguments = parser.parse_args()
    try:
        simulator = Simulator(_ROOT, _ROOT / "build")
        current = [
            make(definition, _ROOT / f"docs/studies/{name}.md", simulator, check=arguments.check)
            for name, definition in definitions.items()
            if arguments.name in (name, "all")
        ]
    except StudyError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 1 if arguments.check and not all(current) else 0


if __name__ == "__main__":
    sys.exit(main())
