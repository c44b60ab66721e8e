"""Makes a small study in a scratch folder, with a script in place of ascsim."""

import os
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from exhibits import StudyError
from main import make
from simulator import Simulator

_DEFINITION = """
from exhibits import Bars, Lines, Table

def study(simulator):
    us = simulator.check("kernel").time_us
    return {
        "times": Table(["Form", "Time"], [["a", f"{us:.1f}"]]),
        "bars": Bars("a < b", "us", ["a"], {"one": [us], "two": [0]}, stacked=True),
        "lines": Lines("Gain", "%", "K", ["1", "2"], {"one": [-us, None]}),
    }
"""
_PAGE = "Before\n<!-- table times -->\n<!-- end -->\n![](trial-bars.svg) ![](trial-lines.svg)\n"


class StudyTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.page = self.root / "trial.md"
        self.page.write_text(_PAGE)
        (self.root / "trial.py").write_text(_DEFINITION)
        (self.root / "bin").mkdir()
        self.builds = 0
        self.build(time_us=1.5)

    def build(self, time_us: float, findings: str = "", status: int = 0) -> None:
        summary = f'{{"time_us": {time_us}, "check": {{"status": "pass"}}, "findings": [{findings}]}}'
        command = self.root / "bin/ascsim"
        command.write_text(f"#!/bin/sh\nfor out; do :; done\necho '{summary}' >$out/summary.json\nexit {status}\n")
        command.chmod(0o755)
        self.builds += 1
        os.utime(command, (self.builds, self.builds))

    def make(self, *, check: bool) -> bool:
        return make(self.root / "trial.py", self.page, Simulator(self.root, self.root), check=check)

    def test_fills_the_page_and_keeps_its_prose(self) -> None:
        self.make(check=False)
        table = "\n| Form | Time |\n|---|--:|\n| a | 1.5 |\n\n"
        self.assertEqual(self.page.read_text(), _PAGE.replace("<!-- end", table + "<!-- end"))
        self.assertIn("a < b", ElementTree.parse(self.root / "trial-bars.svg").getroot().itertext())
        self.assertTrue(self.make(check=True))

    def test_check_sees_a_new_figure_and_changes_nothing(self) -> None:
        self.make(check=False)
        before = self.page.read_text()
        self.build(time_us=2.5)
        self.assertFalse(self.make(check=True))
        self.assertEqual(self.page.read_text(), before)

    def test_check_sees_a_missing_picture(self) -> None:
        self.make(check=False)
        (self.root / "trial-lines.svg").unlink()
        self.assertFalse(self.make(check=True))

    def test_a_failed_run_or_a_warning_stops_the_study(self) -> None:
        self.build(time_us=1, status=1)
        self.assertRaisesRegex(StudyError, "ended with status 1", self.make, check=False)
        self.build(time_us=1, findings='{"severity": "warning", "message": "odd"}')
        self.assertRaisesRegex(StudyError, "has a finding: odd", self.make, check=False)

    def test_the_page_and_the_study_must_agree(self) -> None:
        for text, complaint in (
            (_PAGE.replace("times", "other"), "no place for a table"),
            (_PAGE + "<!-- table other -->\n<!-- end -->\n", "does not make"),
            (_PAGE.replace("trial-bars", "other"), "does not show a picture"),
        ):
            self.page.write_text(text)
            self.assertRaisesRegex(StudyError, complaint, self.make, check=False)
