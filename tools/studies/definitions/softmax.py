"""Softmax in buffer style against tile style."""

from exhibits import Bars, Exhibit, Table
from simulator import Run, Simulator

ROWS, COLS = 3072, 1024
CHIPS = {"910b1": 48, "950": 64}  # with their vector cores
STYLES = ("buffer", "buffer-flags", "tile", "tile-double")
PIPES = ("vector", "mte2", "mte3")


def barrier_path_us(run: Run) -> float:
    return float(sum(line["critical_us"] for line in run.summary["lines"] if line["op"] == "pipe_barrier"))


def study(simulator: Simulator) -> dict[str, Exhibit]:
    def run(style: str, chip: str = "910b1", cols: int = COLS) -> Run:
        return simulator.check(f"softmax --rows {ROWS * COLS // cols} --cols {cols} --style {style} --chip {chip}")

    def forms(chip: str) -> dict[str, Run]:
        runs = {style: run(style, chip) for style in STYLES}
        shape = f"--arg rows={ROWS} --arg cols={COLS} --blocks {CHIPS[chip]}"
        runs["softmax.pto"] = simulator.time(f"kernels/softmax/softmax.pto {shape} --chip {chip}")
        return runs

    runs = {chip: forms(chip) for chip in CHIPS}
    styles = Table(
        ["Chip", "Style", "Time, µs", "Speed-up", "Vector busy, µs", "MTE2 busy, µs", "MTE3 busy, µs"],
        [
            [
                chip,
                f"`{style}`",
                f"{one.time_us:.2f}",
                f"{runs[chip]['buffer'].time_us / one.time_us:.2f}×",
                *(f"{one.busy_us(pipe):.1f}" for pipe in PIPES),
            ]
            for chip in CHIPS
            for style, one in runs[chip].items()
        ],
    )

    def costs(chip: str) -> list[str]:
        buffer, flags = runs[chip]["buffer"], runs[chip]["buffer-flags"]
        parts = (
            buffer.stall_us("scalar", "barrier"),
            barrier_path_us(buffer),
            buffer.time_us - flags.time_us,
            buffer.busy_us("mte2") + buffer.busy_us("mte3"),
            buffer.busy_us("vector") - runs[chip]["tile"].busy_us("vector"),
        )
        return [f"{us:.1f} µs ({us / buffer.time_us:.0%})" for us in parts]

    questions = (
        "The scalar unit stands at `PIPE_ALL`",
        "The barriers' own part of the critical path",
        "Saved by flags in their place",
        "Loads and stores, which nothing overlaps",
        "Vector time beyond the tile style's",
    )
    barriers = Table(["In buffer style", *CHIPS], list(zip(questions, *map(costs, CHIPS), strict=True)))

    widths = Table(
        ["Rows × columns", "Rows in a tile", *(f"`{style}`, µs" for style in STYLES)],
        [
            [
                f"{ROWS * COLS // cols} × {cols}",
                f"{run('tile', cols=cols).figure('params', 'tile_rows'):.0f}",
                *(f"{run(style, cols=cols).time_us:.1f}" for style in STYLES),
            ]
            for cols in (128, COLS, 8192)
        ],
    )

    times = {chip: [one.time_us for one in runs[chip].values()] for chip in CHIPS}
    picture = Bars(f"Softmax of {ROWS} × {COLS} in fp32", "simulated µs", list(runs["910b1"]), times)
    return {"styles": styles, "barriers": barriers, "widths": widths, "times": picture}
