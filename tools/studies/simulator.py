"""Runs `ascsim run`, and keeps the summaries so that an unchanged point is simulated once."""

import hashlib
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exhibits import StudyError


@dataclass(frozen=True)
class Run:
    """One run's summary.json."""

    summary: dict[str, Any]

    def figure(self, *path: str) -> float:
        """The number at a path of keys, such as "memory", "hbm_read_bytes"."""
        value: Any = self.summary
        for key in path:
            if key not in value:
                raise StudyError(f"the summary has no {'.'.join(path)}; at that level it has {', '.join(value)}")
            value = value[key]
        return float(value)

    @property
    def time_us(self) -> float:
        return self.figure("time_us")

    @property
    def tflops(self) -> float:
        return self.figure("tflops")

    @property
    def bound(self) -> str:
        """The resource with the largest part of the critical path."""
        return str(self.summary["verdict"]["bound"])

    def busy_us(self, pipe: str) -> float:
        return self.figure("pipes", pipe, "busy_us")

    def stall_us(self, pipe: str, reason: str) -> float:
        """Zero if the pipe never waited for that reason."""
        return float(self.summary["pipes"][pipe]["stalls_us"].get(reason, 0))


class Simulator:
    def __init__(self, root: Path, build: Path) -> None:
        self._root = root
        self._command = build / "bin/ascsim"
        if not self._command.is_file():
            raise StudyError(f"{self._command} is not built; run tools/dev study, which builds it")
        self._results = build / "studies"
        # Kernels that are compiled on first use depend on their sources and on the headers.
        inputs = [self._command, *build.glob("lib/*.so*"), *root.glob("kernels/**/*"), *root.glob("isa/include/**/*")]
        self._version = str([(str(path), path.stat().st_mtime_ns) for path in sorted(inputs)])

    def time(self, words: str) -> Run:
        return self._run([*shlex.split(words), "--timing-only", "--no-checks"])

    def check(self, words: str) -> Run:
        run = self._run(shlex.split(words))
        if run.summary["check"]["status"] != "pass":
            raise StudyError(f"ascsim run {words} did not check its values; use time() for it")
        for finding in run.summary["findings"]:
            if finding["severity"] != "advice":
                raise StudyError(f"ascsim run {words} has a finding: {finding['message']}")
        return run

    def _run(self, words: list[str]) -> Run:
        key = hashlib.sha256(json.dumps([self._version, words]).encode()).hexdigest()
        stored = self._results / f"{key}.json"
        if not stored.exists():
            summary = self._simulate(words)
            self._results.mkdir(exist_ok=True)
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=self._results, delete=False) as partial:
                partial.write(summary)
            Path(partial.name).replace(stored)
        return Run(json.loads(stored.read_text(encoding="utf-8")))

    def _simulate(self, words: list[str]) -> str:
        shown = f"ascsim run {shlex.join(words)}"
        print(shown, file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            command = [str(self._command), "run", *words, "--no-trace", "--out", folder]
            done = subprocess.run(command, cwd=self._root, capture_output=True, encoding="utf-8", check=False)
            if done.returncode != 0:
                raise StudyError(f"{shown} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
            return (Path(folder) / "summary.json").read_text(encoding="utf-8")
