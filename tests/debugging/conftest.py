"""What the tests of the debugging tools share. They use NumPy, as a user would, to read what ascsim writes."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with the examples in it."""
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCSIM_CACHE", str(tmp_path.parent / "cache"))
    return tmp_path


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def run():
    """Runs `ascsim run` into the folder `out`, and gives the summary, with what was printed."""

    def run_words(*words, status=0):
        done = subprocess.run(["ascsim", "run", *map(str, words), "--out", "out"], capture_output=True, text=True)
        printed = done.stdout + done.stderr
        assert done.returncode == status, printed
        return {"printed": printed, **(json.loads(Path("out/summary.json").read_text()) if status < 2 else {})}

    return run_words


@pytest.fixture
def line_of():
    def find(path, text):
        (number,) = [n for n, line in enumerate(Path(path).read_text().splitlines(), 1) if text in line]
        return f"{Path(path).name}:{number}"

    return find


@pytest.fixture
def needs_gdb():
    if shutil.which("gdb") is None:
        pytest.skip("gdb is not installed")
