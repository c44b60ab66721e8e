"""The package and its plugin, as a user meets them. tests/python/run starts this."""

import os
import subprocess
import sys
from pathlib import Path

import ascsim
import numpy as np
import pytest
from ascsim.installation import program

ROOT = Path(__file__).resolve().parents[2]
KERNEL = Path(__file__).with_name("twice_kernel.cpp")

SCALE = """!row = !pto.tile_buf<vec, 1x64xf32>
!part = !pto.partition_tensor_view<1x64xf32>
func.func @scale(%x: !part, %factor: f32) {
  %t = pto.alloc_tile : !row
  pto.tload ins(%x : !part) outs(%t : !row)
  pto.tmuls ins(%t, %factor : !row, f32) outs(%t : !row)
  pto.tstore ins(%t : !row) outs(%x : !part)
  return
}
"""

PRELUDE = """import ctypes, sys
import numpy as np
def twice(blocks=1, waits=True, size=64):
    x, y = np.ones(1024, np.float32), np.zeros(size, np.float32)
    ctypes.CDLL("./twice.so").launch(blocks, ctypes.c_void_p(y.ctypes.data), ctypes.c_void_p(x.ctypes.data), waits)
    return y
"""


@pytest.fixture(scope="module")
def kernels():
    return ascsim.compile(KERNEL)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    subprocess.run([program(), "cc", "-fPIC", "-shared", KERNEL, "-o", folder / "twice.so"], check=True)
    return folder


def command(folder, *words):
    cleaned = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run([program(), *words], cwd=folder, env=cleaned, capture_output=True, text=True, check=False)


def test_the_main_job_gives_a_typed_result():
    result = ascsim.run("fa", s1=1024, preload=4)
    assert result.ok
    assert result.findings == []
    assert 0 < result.time_us < ascsim.run("fa", s1=1024, preload=0, timing_only=True).time_us
    assert "&lt;script" in result._repr_html_()


def test_arrays_go_in_and_come_out(tmp_path):
    (tmp_path / "scale.pto").write_text(SCALE)
    x = np.arange(64, dtype=np.float32)
    result = ascsim.run(tmp_path / "scale.pto", arg={"factor": 3}, inputs={"x": x}, expect={"x": 3 * x}, save=True)
    assert result.ok
    assert (result.tensors["x"] == 3 * x).all()
    assert not ascsim.run(tmp_path / "scale.pto", arg={"factor": 2}, inputs={"x": x}, expect={"x": 3 * x}).ok


def test_a_faulty_request_raises(kernels):
    with pytest.raises(ascsim.RequestError, match="--preload"):
        ascsim.run("fa", prelaod=4)
    with pytest.raises(ascsim.RequestError, match="no-such"), ascsim.Simulation(chip="no-such"):
        pass
    with pytest.raises(ascsim.RequestError, match="0 blocks"), ascsim.Simulation():
        kernels.launch(0, None, None, True)


def test_a_simulation_takes_launches_and_knows_the_bounds_of_arrays(kernels, tmp_path):
    x, y = np.ones(256, np.float32), np.zeros(100, np.float32)
    with ascsim.Simulation(chip="910b2", out=tmp_path) as simulation:
        kernels.launch(1, ascsim.pointer(y), ascsim.pointer(x), True)
        assert simulation.findings == []
        kernels.launch(2, ascsim.pointer(y), ascsim.pointer(x), True)
    assert [launch.blocks for launch in simulation.launches] == [1, 2]
    assert [(finding.kind, finding.sites[0].line) for finding in simulation.errors] == [("out-of-bounds", 16)]
    assert y.tolist() == [2] * 64 + [0] * 36
    assert (tmp_path / "report.html").exists()


def test_a_script_that_never_imports_the_package_has_bounds_too(project):
    done = command(project, "exec", "--", sys.executable, "-c", PRELUDE + "twice(2, size=100)")
    assert done.returncode == 1
    assert "out-of-bounds" in done.stderr


@pytest.mark.parametrize("workers", [[], ["-n", "2"]])
def test_the_plugin_fails_the_tests_whose_launches_have_errors(project, workers):
    (project / "test_user.py").write_text(
        PRELUDE
        + """
def test_race(): twice(waits=False)
def test_the_same_race_again(): twice(waits=False)
import pytest
@pytest.mark.xfail
def test_known_race(): twice(waits=False)
def test_time(simulation):
    assert (twice() == 2).all()
    assert len(simulation.launches) == 1 and simulation.summary["chip"] == "910b4" and simulation.time_us > 0
"""
    )
    done = command(project, "exec", "--chip", "910b4", "--", sys.executable, "-m", "pytest", *workers)
    assert done.returncode == 1
    assert "2 failed, 1 passed, 1 xfailed" in done.stdout
    assert "launched no kernel" not in done.stdout + done.stderr
    assert "twice_kernel.cpp:16: error: race" in done.stdout
    assert len(list(project.glob("ascsim-out/tests/*/report.html"))) == 3


def test_a_command_is_swept_and_resumed(project):
    (project / "bench.py").write_text(PRELUDE + "for _ in range(int(sys.argv[1][2:])): twice()")
    words = ["sweep", "--param", "N=3,1,2", "--out", "swept", "--", sys.executable, "-B", "bench.py", "n={N}"]
    assert command(project, *words).returncode == 0
    rows = (project / "swept/sweep.csv").read_text().splitlines()
    assert [row.split(",")[0] for row in rows] == ["N", "1", "2", "3"]
    assert "3 reused" in command(project, *words).stderr
    assert "nothing after -- has {N}" in command(project, *words[:-1]).stderr


def test_the_version_is_the_commands():
    version = command(ROOT, "--version").stdout.split()[1]
    assert f'version = "{version}"' in (ROOT / "tools/python/pyproject.toml").read_text()
