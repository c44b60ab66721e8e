"""Checks each test's launches, under `ascsim exec` or with --ascsim."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from .installation import library
from .result import RequestError
from .simulation import Simulation

MOST_TOLD = 3
RUN = pytest.StashKey[Simulation]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascsim")
    group.addoption("--ascsim", action="store_true", help="check each test's launches; `ascsim exec` implies it")
    group.addoption("--ascsim-out", default="ascsim-out/tests", help="where the reports of failed tests go")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--ascsim") or "ASCSIM_JOURNALS" in os.environ:
        # It is restarted after each phase of a test, so the device's memory stays.
        stack = ExitStack()
        config.add_cleanup(stack.close)
        config.stash[RUN] = stack.enter_context(Simulation())


@pytest.fixture
def simulation(request: pytest.FixtureRequest) -> Simulation:
    """This test's launches so far, with their time and findings."""
    if RUN not in request.config.stash:
        pytest.fail("the fixture `simulation` needs `ascsim exec -- pytest`, or `pytest --ascsim`", pytrace=False)
    return request.config.stash[RUN]


def _folder_for(item: pytest.Item) -> Path:
    readable = re.sub(r"[^\w.-]+", "_", item.name)[:50]
    digest = hashlib.sha256(item.nodeid.encode()).hexdigest()[:8]
    return item.config.invocation_params.dir / str(item.config.getoption("--ascsim-out")) / f"{readable}-{digest}"


def _fault_in(run: Simulation, item: pytest.Item, has_failed: bool, tells_command: bool) -> str:
    """Ends the launches of one phase of a test, and says what was wrong with them."""
    try:
        summary = run.summary
        has_errors = any(finding["severity"] == "error" for finding in summary["findings"])
        if not summary["launches"] or not (has_errors or has_failed):
            return ""
        run.write_files(_folder_for(item))
        if tells_command:
            library().ascsim_tell_command()
        return f"{run.findings_as_text()}ascsim's report is in {_folder_for(item)}"
    except RequestError as error:
        return f"ascsim: {error}"
    finally:
        run.restart()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    run = item.config.stash.get(RUN, None)
    if run is None:
        return
    may_fail = item.get_closest_marker("xfail") is not None
    # The command writes a folder for each part that it is told of, so it hears only of the first failures.
    fault = _fault_in(run, item, report.failed, not may_fail and item.session.testsfailed < MOST_TOLD)
    if fault and may_fail:
        report.outcome, report.longrepr, report.wasxfail = "skipped", fault, "ascsim found an error"
    elif fault and report.failed:
        report.sections.append(("ascsim", fault))
    elif fault:
        report.outcome, report.longrepr = "failed", fault
