"""What each of four improvements gains over FlashAttention's measured schedule, and all of them together."""

from exhibits import Bars, Exhibit, Lines, Table
from simulator import Run, Simulator

MIB = 1024 * 1024
HALF_FIFOS = "--half-scores --half-partials"


def gain(before: Run, after: Run) -> str:
    return f"{before.time_us / after.time_us:.2f}×"


def splits(simulator: Simulator) -> dict[str, Exhibit]:
    counts = (1, 2, 4, 8, 16, 32)
    shapes = {"128 rows": "--s0 128", "1 row, in a block of 32": "--s0 1 --cube-s0 32"}
    runs = {
        name: [simulator.time(f"fa {rows} --s1 8192 --split-s1 {n}") for n in counts] for name, rows in shapes.items()
    }
    labels = [str(n) for n in counts]
    rows = [[name, *(f"{run.time_us:.1f} ({gain(row[0], run)})" for run in row)] for name, row in runs.items()]
    times = {name: [run.time_us for run in row] for name, row in runs.items()}
    return {
        "splits": Table(["Time in µs, by splits", *labels], rows),
        "decoding": Lines("Splitting 8192 keys across cores", "simulated µs", "splits", labels, times),
    }


def fifo_owners(simulator: Simulator) -> Table:
    rows = []
    for heads in (1, 4, 12):
        runs = [simulator.time(f"fa --s0 2048 --s1 2048 --heads {heads} {owner}") for owner in ("", "--fifo-per-core")]
        written = [f"{run.figure('memory', 'hbm_write_bytes') / MIB:.0f}" for run in runs]
        times = [f"{run.time_us:.1f}" for run in runs]
        rows.append([str(heads), str(runs[0].summary["blocks"]), " → ".join(written), " → ".join(times), gain(*runs)])
    return Table(["Heads", "Blocks", "Written to HBM, MiB", "Time, µs", "Gain"], rows)


def orders(simulator: Simulator) -> Table:
    rows = []
    for size in (2048, 4096, 6144, 8192):
        runs = [simulator.time(f"fa --s0 {size} --s1 {size} --causal {order}") for order in ("", "--balanced")]
        rows.append([str(size), str(runs[0].summary["blocks"]), *(f"{run.time_us:.1f}" for run in runs), gain(*runs)])
    return Table(["S0 = S1", "Blocks", "Rising order, µs", "Balanced, µs", "Gain"], rows)


def stores(simulator: Simulator) -> Table:
    rows = []
    for s0, s1 in ((128, 1024), (3072, 4096)):
        shape = f"fa --s0 {s0} --s1 {s1}"
        for options in ("", "--half-scores", HALF_FIFOS, "--tile-s1 512"):
            run = simulator.time(f"{shape} {options}")
            storing, multiplying = (run.busy_us(pipe) - run.stall_us(pipe, "unit_flag") for pipe in ("fixpipe", "cube"))
            figures = [f"{storing:.1f}", f"{multiplying / run.time_us:.0%}", f"{run.time_us:.1f}"]
            rows.append([f"{s0} × {s1}", f"`{options}`" if options else "", *figures, gain(simulator.time(shape), run)])
    return Table(["S0 × S1", "Options", "FixPipe stores, µs", "Cube multiplies", "Time, µs", "Gain"], rows)


def together(simulator: Simulator) -> dict[str, Exhibit]:
    """Each step keeps the options of those before it."""
    options = ("--fifo-per-core", "--half-scores", "--half-partials", "--tile-s1 512")
    labels = ["the measured schedule", *(f"+ {option}" for option in options)]
    variants = [" ".join(("fa --s0 2048 --s1 2048 --heads 12", *options[:count])) for count in range(len(labels))]
    plain = [simulator.time(words) for words in variants]
    causal = [simulator.time(f"{words} --causal") for words in variants]
    balanced = simulator.time(f"{variants[-2]} --causal --balanced")

    def cell(first: Run, run: Run) -> str:
        return f"{run.time_us:.1f} ({gain(first, run)})"

    rows = [[label, cell(plain[0], a), cell(causal[0], b)] for label, a, b in zip(labels, plain, causal, strict=True)]
    rows.append(["--balanced in place of the last", "", cell(causal[0], balanced)])
    times = {"no mask": [run.time_us for run in plain], "causal": [run.time_us for run in causal]}
    return {
        "together": Table(["Variant", "No mask, µs", "Causal, µs"], rows),
        "steps": Bars("12 heads of 2048 × 2048", "simulated µs", labels, times),
    }


def study(simulator: Simulator) -> dict[str, Exhibit]:
    tables = {"owners": fifo_owners(simulator), "orders": orders(simulator), "stores": stores(simulator)}
    return {**splits(simulator), **tables, **together(simulator)}
