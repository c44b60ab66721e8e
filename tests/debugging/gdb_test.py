"""Tiles and tensors print in gdb with their values, in any buffer and layout."""

import os
import re
import subprocess

import pytest

pytestmark = pytest.mark.usefixtures("needs_gdb")


def printed_at(source, place, *expressions):
    subprocess.run(["ascsim", "cc", "-g", "-O0", source, "-o", "program"], check=True)
    commands = [f"break {place}", "run", *(f"print {expression}" for expression in expressions)]
    words = [word for command in commands for word in ("-ex", command)]
    done = subprocess.run(["ascsim", "gdb", "-batch", *words, "./program"], capture_output=True, text=True)
    values = re.split(r"(?m)^\$\d+ = ", done.stdout)[1:]
    assert len(values) == len(expressions), done.stdout + done.stderr
    return [value.strip() for value in values]


@pytest.fixture(params=["", "g++"], ids=["default", "g++"])
def compiler(request, monkeypatch):
    if request.param and os.environ.get("ASCSIM_SANITIZE") == "ON":
        pytest.skip("a program must link the sanitizers' runtime of the compiler that built the library")
    monkeypatch.setenv("ASCSIM_CXX", request.param)


def test_fractals_print_as_rows(root, line_of, compiler):
    source = root / "tests/debugging/fractal_kernel.cpp"
    staged, left, right, total, scalar = printed_at(
        source,
        line_of(source, ":end"),
        "staged",
        "$row(left, 17)[20]",
        "$row(right, 3)[18]",
        "$row(sums, 17)[18]",
        "one",
    )
    assert staged.startswith("32 x 32 in L1 at byte 0")
    assert f"[1] = {{{', '.join(str(32 + col) for col in range(32))}}}" in staged
    assert (left, right, scalar) == (str(17 * 32 + 20), str(3 * 32 + 18), "1.5")
    assert total == str(sum((17 * 32 + k) * (k * 32 + 18) for k in range(32)))


def test_ascend_c_tensors_print(root, line_of, compiler):
    source = root / "tests/ascendc/debugged_kernel.cpp"
    local, whole = printed_at(source, line_of(source, "DataCopy(global, values"), "values", "global")
    assert re.match(r"1 x 256 in UB at byte 0 = \{\s+\[0\] = \{0 <repeats 256 times>\}", local)
    assert re.match(r"1 x 256 in global memory = \{\s+\[0\] = \{2 <repeats 256 times>\}", whole)
