"""--dump against NumPy, and the other files and lines that lead from a wrong value to its cause."""

import json
from pathlib import Path

import numpy as np
import pytest

CHIPS = pytest.mark.parametrize("chip", ["910b1", "950"])
TWICE = ["wrong_index.pto", "--arg", "rows=40", "--blocks", "2"]


def dumps_of(summary):
    return [np.load(Path("out", dump["npy"])) for dump in summary["dumps"]["files"]]


def dump_options(lines):
    return [word for line in lines for word in ("--dump", line)]


@CHIPS
def test_tiles_in_every_buffer_are_plain_matrices(run, root, line_of, chip):
    source = root / "tests/debugging/fractal_kernel.cpp"
    lines = [line_of(source, mark) for mark in (":staged", ":left", ":right", ":sums", ":end")]
    summary = run(source, "--chip", chip, *dump_options(lines))
    assert [dump["buffer"] for dump in summary["dumps"]["files"]] == ["L1", "L0A", "L0B", "L0C", "global memory"]
    matrix = np.arange(1024.0).reshape(32, 32)
    for saved, expected in zip(dumps_of(summary), 3 * [matrix] + 2 * [matrix @ matrix], strict=True):
        np.testing.assert_allclose(saved, expected, rtol=1e-6)


@CHIPS
def test_ascend_c_has_shapes_and_types_without_tiles(run, root, line_of, chip):
    source = root / "tests/ascendc/debugged_kernel.cpp"
    lines = [line_of(source, mark) for mark in (":helper", ":fractals", ":product")]
    summary = run(source, "--chip", chip, "--trap-nan", "--dump-blocks", "0", *dump_options(lines), status=1)
    added, logs, fractals, product = dumps_of(summary)
    np.testing.assert_array_equal(added, np.ones((1, 256), np.float32), strict=True)
    np.testing.assert_array_equal(logs, np.zeros((1, 256)))
    a, b = (1 + np.arange(640) % 7).reshape(20, 32), (1 + np.arange(1536) % 5).reshape(48, 32)
    np.testing.assert_array_equal(fractals, a.astype(np.float16), strict=True)
    np.testing.assert_array_equal(product, a @ b.T)
    (nan,) = [finding for finding in summary["findings"] if finding["kind"] == "nan"]
    assert "(block 1, pass 0) makes NaN from -0.5 in element 70" in nan["message"]
    assert line_of(source, ":log").endswith(f":{nan['sites'][0]['line']}")


def test_blocks_and_passes_choose(run):
    summary = run(*TWICE, "--save", "--dump", "wrong_index.pto:23", "--dump-blocks", "0", "--dump-passes", "1-5")
    x = np.load("out/x.npy").reshape(40, 64)
    assert [(dump["block"], dump["pass"]) for dump in summary["dumps"]["files"]] == [(0, 1), (0, 2)]
    np.testing.assert_array_equal(dumps_of(summary), [x[2:10], x[4:12]])


def test_each_vector_core_of_a_mixed_kernel_has_its_own_file(run, root, line_of):
    line = line_of(root / "kernels/fa/vector_side.hpp", "TLOAD(columns, slot)")
    summary = run("fa", "--dump", line, "--dump-passes", "0", "--save")
    scores = np.load("out/q.npy").astype(float) @ np.load("out/k.npy").astype(float).T
    saved = dict(zip((dump["core"] for dump in summary["dumps"]["files"]), dumps_of(summary), strict=True))
    np.testing.assert_allclose(saved["core0.veccore0"], scores[:32, :128], atol=1e-3)
    np.testing.assert_allclose(saved["core0.veccore1"], scores[64:96, :128], atol=1e-3)


@pytest.mark.parametrize(
    "kernel", ["fa --causal", "softmax --cols 1003", "softmax --style registers --chip 950", "topk"]
)
def test_sound_kernels_draw_no_alarm_and_keep_their_time(run, kernel):
    plain, trapped = run(*kernel.split()), run(*kernel.split(), "--trap-nan")
    assert (trapped["check"], trapped["cycles"]) == (plain["check"], plain["cycles"])


@pytest.mark.parametrize("style", ["tile", "ascendc", "registers"])
def test_an_infinite_input_is_blamed_where_it_becomes_nan(run, style):
    x = np.zeros((16, 64), np.float32)
    x[5, 7] = np.inf
    np.save("x.npy", x)
    words = ["softmax", "--chip", "950", "--style", style, "--rows", "16", "--cols", "64", "--in", "x=x.npy"]
    (nan,) = [finding for finding in run(*words, "--trap-nan", status=1)["findings"] if finding["kind"] == "nan"]
    assert "makes NaN" in nan["message"]
    assert "of 'y'; this line spoils 64 elements" in nan["message"]


@CHIPS
def test_sums_conversions_and_scalars_draw_an_alarm_but_indices_and_masks_do_not(run, root, chip):
    source = root / "tests/debugging/trap_kernel.cpp"
    marked = [n for n, line in enumerate(source.read_text().splitlines(), 1) if line.endswith(":alarm")]
    findings = run(source, "--chip", chip, "--trap-nan", status=1)["findings"]
    alarms = {finding["sites"][0]["line"]: finding for finding in findings if finding["kind"] == "nan"}
    assert sorted(alarms) == marked
    assert "(launch 2, block 0, pass 0)" in alarms[marked[1]]["message"]
    assert "--dump-launches 2 saves" in alarms[marked[1]]["fix"]


def test_scalar_results_keep_their_type_and_launches_choose(run, root, line_of):
    source = root / "tests/debugging/trap_kernel.cpp"
    lines = [line_of(source, mark) for mark in (":sum", ":set", ":pointer")]
    summary = run(source, *dump_options(lines))
    total, element = dumps_of(summary)
    np.testing.assert_array_equal(total, np.float32([[np.inf]]), strict=True)
    np.testing.assert_array_equal(element, np.float32([[-1]]), strict=True)
    assert "a store through a plain pointer" in summary["dumps"]["notes"][0]
    summary = run(source, *dump_options(lines[:2]), "--dump-launches", "2-3")
    assert [dump["launch"] for dump in summary["dumps"]["files"]] == [3]
    assert summary["dumps"]["notes"] == [f"{lines[0]} ran 1 time, but not in the chosen blocks, passes and launches"]


def test_elements_that_no_store_reached_are_told_from_those_stored_wrongly(run):
    np.save("x.npy", np.ones((44, 64)))
    np.save("y.npy", np.full((44, 64), 3.0))
    summary = run("missed_tail.pto", "--arg", "rows=44", "--in", "x=x.npy", "--expect", "y=y.npy", status=1)
    assert summary["check"]["where"][1].endswith("; the rest was never stored")


def test_what_is_not_saved_is_said(run):
    assert "the nearest that did is line 23" in run(*TWICE, "--dump", "wrong_index.pto:21")["printed"]
    assert "are in wrong_index.pto" in run(*TWICE, "--dump", "other.pto:23")["printed"]
    assert "not in the chosen blocks" in run(*TWICE, "--dump", "23", "--dump-blocks", "7")["printed"]
    summary = run("wrong_index.pto", "--arg", "rows=8080", "--dump", "23")
    assert len(list(Path("out/dumps").glob("*.npy"))) == 1000
    assert summary["dumps"]["notes"][0].startswith("10 calls came past the limit")


@pytest.mark.parametrize(
    "words",
    [
        "--dump a.cpp",
        "--dump a.cpp:0",
        "--dump 3 --dump-passes 2-1",
        "--dump-blocks 0",
        "--dump 3 --timing-only",
        "--trap-nan --timing-only",
    ],
)
def test_bad_requests_are_refused_by_name(run, words):
    assert words.split()[0] in run(*TWICE, *words.split(), status=2)["printed"]


def test_a_folder_holds_the_dumps_of_one_run_and_keeps_the_users_files(run):
    run(*TWICE, "--dump", "23")
    run(*TWICE, "--dump", "24", "--dump-passes", "0", "--dump-blocks", "0")
    assert [path.name for path in Path("out/dumps").glob("*.npy")] == ["wrong_index.pto_24_TADD_block0_pass0.npy"]
    run(*TWICE)
    assert not Path("out/dumps").exists()
    run(*TWICE, "--dump", "23")
    Path("out/dumps/mine.npy").write_text("mine")
    run(*TWICE)
    assert [path.name for path in Path("out/dumps").iterdir()] == ["mine.npy"]


def test_wrong_elements_are_placed_by_their_pattern(run):
    np.save("x.npy", np.ones((200, 64)))
    y = np.full((200, 64), 2.0)
    y[7::8, 60:] = 3
    np.save("y.npy", y)
    summary = run(
        "missed_tail.pto", "--arg", "rows=200", "--blocks", "4", "--in", "x=x.npy", "--expect", "y=y.npy", status=1
    )
    rows, tiles, first = summary["check"]["where"]
    assert rows == "y is wrong in rows 7, 15, 23, 31, 39 and so on, every 8, to 199 of 200; columns 60-63 of 64"
    assert tiles == "that touches 25 of its 25 stored tiles, from blocks 0-3"
    assert first.startswith("y[7, 60] was written by TSTORE at missed_tail.pto:25, in pass 0 of block 0")


def test_a_built_in_check_places_its_wrong_elements_too(run):
    q = np.zeros((128, 128), np.float16)
    q[70] = 60000
    np.save("q.npy", q)
    summary = run("fa", "--half-scores", "--in", "q=q.npy", status=1)
    assert summary["check"]["where"][0] == "o is wrong in row 70 of 128; all 128 columns"
    assert "o[70, 0] was written by TSTORE at vector_common.hpp" in summary["check"]["where"][2]


def test_findings_come_as_sarif(run, folder):
    (folder / "a b.cpp").write_text((folder / "log_kernel.cpp").read_text())
    summary = run(folder / "a b.cpp", "-DNO_FLAG", status=1)
    sarif = json.loads(Path("out/findings.sarif").read_text())
    (only,) = sarif["runs"]
    assert (sarif["version"], only["tool"]["driver"]["rules"]) == ("2.1.0", [{"id": "race"}])
    assert len(only["results"]) == len(summary["findings"])
    race = only["results"][0]
    assert (race["ruleId"], race["level"]) == ("race", "error")
    assert race["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "a%20b.cpp"}, "region": {"startLine": 29}}}
    ]
    assert race["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 25
    assert summary["findings"][0]["fix"] in race["message"]["text"]
    run(*TWICE)
    assert json.loads(Path("out/findings.sarif").read_text())["runs"][0]["results"] == []


def test_advice_is_one_line_unless_asked_for(run):
    assert run("silu_kernel.cpp")["printed"].count(": advice: ") == 1
    assert run("silu_kernel.cpp", "--advice")["printed"].count("  fix: ") == 4


def test_a_helpers_time_goes_to_its_callers(run, line_of):
    summary = run("log_kernel.cpp")
    lines = {line["line"]: line for line in summary["lines"]}
    flag, wait = (int(line_of("log_kernel.cpp", text).split(":")[1]) for text in ("set_flag(", "wait_flag("))
    callers = [number for number, line in lines.items() if "in_calls" in line]
    assert [lines[number]["source"].split("(")[0] for number in callers] == 3 * ["hand_over"]
    for key in ("critical_us", "wait_us"):
        assert sum(lines[n]["in_calls"][key] for n in callers) == pytest.approx(lines[flag][key] + lines[wait][key])
    (signal,) = [step for step in summary["critical_path"] if step["line"] == flag]
    assert signal["part"] == "flags"
    assert sorted(caller["line"] for caller in signal["callers"]) == sorted(callers)


def test_the_verdict_tells_a_wrappers_signals_apart(run):
    verdict = run("fa", "--preload", "0", "--timing-only")["verdict"]["lines"]
    (callers,) = [
        line for line in verdict if "called from" in line and "cube_side.hpp" in line and "vector_side.hpp" in line
    ]
    assert "ffts_cross_core_sync" in verdict[verdict.index(callers) - 1]
