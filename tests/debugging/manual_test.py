"""The manual's page on debugging shows what its commands print."""

import re
import subprocess


def test_the_planted_faults_lead_to_their_lines(root, needs_gdb):
    printed, shown = "", 0
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (root / "docs/debugging.md").read_text()):
        if kind == "sh":
            done = subprocess.run(["bash", "-c", block], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            printed = done.stdout
            continue
        for line in block.splitlines():
            assert re.search(".*".join(map(re.escape, line.split("..."))), printed), f"{line}\nis not in\n{printed}"
            shown += 1
    assert shown > 15


def test_the_lines_that_the_page_blames_hold_the_faults(line_of):
    assert line_of("wrong_index.pto", "// the fault") == "wrong_index.pto:20"
    assert line_of("missed_tail.pto", "// the fault") == "missed_tail.pto:17"
