"""What fusion, the tile size, the FIFOs and causal skipping do to attention."""

from exhibits import Bars, Exhibit, Lines, Table
from simulator import Run, Simulator

KIB = 1024
MIB = 1024 * KIB
STEP_BYTES = 128 * 128 * 2  # of K or V, in one product


def mib(run: Run, *paths: str) -> str:
    return f"{sum(run.figure('memory', 'path_bytes', path) for path in paths) / MIB:.0f}"


def fusion(simulator: Simulator) -> dict[str, Exhibit]:
    rows, labels = [], []
    parts: dict[str, list[float]] = {"fused": [], "QK": [], "softmax": [], "PV": []}
    for size in (1024, 2048, 4096, 8192):
        for form, option in (("fused", ""), ("three kernels", "--unfused")):
            run = simulator.time(f"fa --s0 {size} --s1 {size} {option}")
            launches = [float(launch["time_us"]) for launch in run.summary["launches"]]
            hbm = run.figure("memory", "hbm_read_bytes") + run.figure("memory", "hbm_write_bytes")
            traffic = [mib(run, "gm_to_l1", "gm_to_ub"), mib(run, "l0c_to_gm", "ub_to_gm"), f"{hbm / MIB:.0f}"]
            each = " + ".join(f"{us:.0f}" for us in launches) if option else ""
            rows.append([str(size), form, f"{run.time_us:.1f}", each, *traffic])
            if size < 8192:
                labels.append(f"{size}, {form}")
                for series, us in zip(parts.values(), [0, *launches] if option else [*launches, 0, 0, 0], strict=True):
                    series.append(us)
    header = ["S0 = S1", "Form", "Time, µs", "QK + softmax + PV", "Read, MiB", "Written, MiB", "HBM, MiB"]
    return {
        "fusion": Table(header, rows),
        "forms": Bars("Fused against three kernels", "simulated µs", labels, parts, stacked=True),
    }


def tiles(simulator: Simulator) -> Table:
    rows = []
    for height in (32, 64, 128):
        for keys in (128, 256, 512):
            tiling = f"--s1 4096 --cube-s0 {height} --tile-s1 {keys}"
            few, many = (simulator.time(f"fa --s0 {s0} {tiling}") for s0 in (128, 3072))
            scores = height // 2 * keys * 4
            slices = max(1, scores // (32 * KIB))
            rows.append(
                [f"{height} × {keys}", str(scores // KIB), str(slices), f"{few.time_us:.1f}", f"{many.time_us:.1f}"]
            )
    return Table(["Tile", "Scores of a vector core, KiB", "Slices", "S0 = 128, µs", "S0 = 3072, µs"], rows)


def depths(simulator: Simulator) -> dict[str, Exhibit]:
    preloads = (0, 1, 2, 3, 4, 6)
    times = {
        f"{fifo} slots": [
            simulator.time(f"fa --s1 4096 --preload {lead} --fifo {fifo} --sync-period 1").time_us
            if lead < fifo
            else None
            for lead in preloads
        ]
        for fifo in (2, 4, 8)
    }
    labels = [str(lead) for lead in preloads]
    rows = [[fifo, *("" if us is None else f"{us:.1f}" for us in row)] for fifo, row in times.items()]
    return {
        "depths": Table(["Time in µs, by preload", *labels], rows),
        "preload": Lines("Preload at 128 × 4096", "simulated µs", "preload", labels, {"8 slots": times["8 slots"]}),
    }


def skipping(simulator: Simulator) -> Table:
    rows = []
    for mask, option in (("None", ""), ("Causal, no skipping", "--causal --no-skipping"), ("Causal", "--causal")):
        one, many = (simulator.time(f"fa --s0 2048 --s1 2048 --tile-s1 128 --heads {n} {option}") for n in (1, 6))
        computed = one.figure("memory", "path_bytes", "l1_to_l0b") / (2 * STEP_BYTES)
        rows.append([mask, f"{computed:.0f}", f"{one.time_us:.1f}", f"{many.time_us:.1f}"])
    return Table(["Mask", "Tiles of a head", "1 head, µs", "6 heads, µs"], rows)


def study(simulator: Simulator) -> dict[str, Exhibit]:
    return {**fusion(simulator), "tiles": tiles(simulator), **depths(simulator), "skipping": skipping(simulator)}
