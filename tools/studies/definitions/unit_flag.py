"""Where the unit flag gains, and how a double-buffered L0C compares."""

from exhibits import Exhibit, Lines, Table
from simulator import Simulator

DEPTHS = (64, 128, 256, 512, 1024, 4096)
# The output tile that fills L0C, and the one that leaves room for a second accumulator.
TILES = {"910b1": ((128, 256), (128, 128)), "950": ((256, 256), (128, 256))}
CORES = {"910b1": 24, "950": 32}
FLAGS = "--no-unit-flag"
TWO_ACCUMULATORS = "--no-unit-flag --l0c-buffers 2"


def study(simulator: Simulator) -> dict[str, Exhibit]:
    def time(chip: str, tile: tuple[int, int], k: int, options: str = "", m: int = 3072, n: int = 4096) -> float:
        sizes = f"--m {m} --k {k} --n {n} --tile-m {tile[0]} --tile-k 64 --tile-n {tile[1]} --k-l1 256"
        return simulator.time(f"matmul --dtype f16 --transpose-b --chip {chip} {sizes} {options}").time_us

    def gain(chip: str, k: int, options: str = "", m: int = 3072, n: int = 4096) -> float:
        """The percentage of the time that the unit flag saves."""
        with_it, without = (time(chip, TILES[chip][0], k, f"{options} {sync}", m, n) for sync in ("", FLAGS))
        return 100 * (1 - with_it / without)

    outputs = {"fp16": "", "fp32": "--c-dtype f32"}
    gains = {
        f"{chip}, c in {output}": [gain(chip, k, options) for k in DEPTHS]
        for chip in TILES
        for output, options in outputs.items()
    }
    by_depth = Table(
        ["K", *gains], [[str(k), *(f"{line[index]:.1f}%" for line in gains.values())] for index, k in enumerate(DEPTHS)]
    )

    def gain_with_tiles(chip: str, count: int) -> str:
        rows, cols = TILES[chip][0]
        return f"{gain(chip, 256, m=rows * CORES[chip], n=cols * count):.1f}%"

    by_count = Table(
        ["Output tiles for each core", *TILES],
        [[str(count), *(gain_with_tiles(chip, count) for chip in TILES)] for count in (1, 2, 4, 16)],
    )

    def rivals(chip: str, k: int) -> list[str]:
        full, half = TILES[chip]
        forms = ((full, FLAGS), (full, ""), (half, FLAGS), (half, ""), (half, TWO_ACCUMULATORS))
        return [chip, str(k), *(f"{time(chip, tile, k, options):.1f}" for tile, options in forms)]

    header = ["Full tile, flags", "Full tile, unit flag", "Half, flags", "Half, unit flag", "Half, two accumulators"]
    accumulators = Table(["Chip", "K", *header], [rivals(chip, k) for chip in TILES for k in (64, 256, 1024, 4096)])

    picture = Lines(
        "What the unit flag saves, at M = 3072 and N = 4096",
        "% of the simulated time",
        "K",
        list(map(str, DEPTHS)),
        gains,
    )
    return {"depth": by_depth, "count": by_count, "accumulators": accumulators, "gain": picture}
