"""MatMul's tiling, one factor at a time."""

from exhibits import Bars, Exhibit, Table
from simulator import Run, Simulator

MIDDLE = (128, 64, 128)
LARGEST = {"910b1": (128, 64, 256), "950": (256, 64, 256)}
RESOURCES = {"mte2": "MTE2", "mte1": "MTE1", "l2": "L2", "hbm": "HBM", "fixpipe": "FixPipe"}

Tile = tuple[int, int, int]


def spell(tile: Tile) -> str:
    return "×".join(map(str, tile))


def product(simulator: Simulator, tile: Tile, options: str = "", shape: Tile = (4096, 4096, 4096)) -> Run:
    """Every tiling brings four steps of K into L1 at a time."""
    sizes = "--m {} --k {} --n {} --tile-m {} --tile-k {} --tile-n {}".format(*shape, *tile)
    return simulator.time(f"matmul --dtype f16 {sizes} --k-l1 {4 * tile[1]} {options}")


def against(run: Run, base: Run) -> str:
    change = round(100 * (run.time_us / base.time_us - 1), 1) or 0.0
    return f"{run.time_us:.1f}" if run == base else f"{run.time_us:.1f} ({change:+.1f}%)"


def tiles(simulator: Simulator) -> dict[str, Exhibit]:
    rows = []
    rates: dict[str, list[float]] = {}
    points = [((16, 16, 16), 1024), ((32, 32, 32), 1024), ((64, 64, 64), 4096), (MIDDLE, 4096)]
    for chip, largest in LARGEST.items():
        for tile, size in [*points, (largest, 4096)]:
            run = product(simulator, tile, "" if chip == "910b1" else f"--chip {chip}", (size, size, size))
            rates.setdefault(chip, []).append(run.tflops)
            rows.append(
                [
                    chip,
                    spell(tile),
                    f"{size}³",
                    f"{run.time_us:.1f}",
                    f"{run.tflops:.1f}",
                    f"{run.figure('memory', 'path_bytes', 'gm_to_l1') / 2**20:,.0f}",
                    f"{run.busy_us('cube') / run.time_us:.0%}",
                    RESOURCES.get(run.bound, run.bound),
                ]
            )
    header = ["Chip", "Tile, M×K×N", "Size", "Time, µs", "TFLOPS", "Loaded, MiB", "Cube busy", "Bound by"]
    labels = [*(f"{spell(tile)} at {size}³" for tile, size in points), "largest at 4096³"]
    return {"tiles": Table(header, rows), "rates": Bars("MatMul in fp16, by tile", "simulated TFLOPS", labels, rates)}


def layout(simulator: Simulator) -> Table:
    rows = []
    for tile in ((64, 64, 64), MIDDLE, LARGEST["910b1"]):
        plain, transposed = (product(simulator, tile, options) for options in ("", "--transpose-b"))
        rows.append([spell(tile), f"{plain.time_us:.1f}", against(transposed, plain)])
    return Table(["Tile", "B as [K, N], µs", "B as [N, K], µs"], rows)


def buffers(simulator: Simulator) -> Table:
    def cell(tile: Tile, options: str) -> str:
        if options == "--buffers 4" and tile != MIDDLE:
            return "too large for L0B"
        return against(product(simulator, tile, options), product(simulator, tile))

    changes = {
        "None: 2 buffers, prefetch, no reuse": "",
        "1 buffer": "--buffers 1",
        "4 buffers": "--buffers 4",
        "No prefetch into L1": "--l1-buffers 1",
        "L1 reuse": "--l1-reuse",
    }
    bases = (MIDDLE, LARGEST["910b1"])
    return Table(
        ["Change", "Option", *(f"{spell(tile)}, µs" for tile in bases)],
        [
            [change, options and f"`{options}`", *(cell(tile, options) for tile in bases)]
            for change, options in changes.items()
        ],
    )


def alignment(simulator: Simulator) -> Table:
    def cell(k: int, n: int, options: str) -> str:
        run, base = (product(simulator, LARGEST["910b1"], options, (4096, k, cols)) for cols in (n, 4096))
        return against(run, base)

    return Table(
        ["N", "Rows aligned to, bytes", "C alone, µs", "C alone at K = 256, µs", "B and C, µs"],
        [
            [str(n), str(aligned), cell(4096, n, "--transpose-b"), cell(256, n, "--transpose-b"), cell(4096, n, "")]
            for n, aligned in ((4096, 512), (4080, 32), (4088, 16), (4095, 2))
        ],
    )


def study(simulator: Simulator) -> dict[str, Exhibit]:
    return {
        **tiles(simulator),
        "layout": layout(simulator),
        "buffers": buffers(simulator),
        "alignment": alignment(simulator),
    }
