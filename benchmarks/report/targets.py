"""What each row should reach, and what its peers are known to reach."""

from dataclasses import dataclass

from report.results import Row


def headline(easy: list[float], hard: list[float]) -> dict[str, float]:
    grids = ["100x100", "316x316", "1000x1000", "100x100x100"]
    return {
        f"gradient_{grid}_{kind}": time
        for kind, times in (("easy", easy), ("hard", hard))
        for grid, time in zip(grids, times, strict=False)
    }


def spmv(*times: float) -> dict[str, float]:
    matrices = ["7pt_160x160x160", "27pt_100x100x100", "band_16", "power_law"]
    return dict(zip(matrices, times, strict=True))


def cg(*times: float) -> dict[str, float]:
    matrices = ["5pt_100x100", "5pt_316x316", "5pt_1000x1000", "7pt_160x160x160"]
    return dict(zip(matrices, times, strict=True))


def gram(*times: float) -> dict[str, float]:
    matrices = ["gradient_100x100_easy", "gradient_1000x1000_easy", "band_8", "27pt_48x48x48"]
    return dict(zip(matrices, times, strict=True))


H100_TARGET_MS = {
    "headline_first": headline([4, 4.9, 13, 18], [10, 24, 70, 60]),
    "headline_again": headline([2.3, 2.8, 10, 15], [4, 6, 18, 30]),
    "spmv": spmv(0.114, 0.079, 0.128, 0.29),
    "spmv_transposed": spmv(0.131, 0.091, 0.147, 0.47),
    "cg_iteration": cg(0.008, 0.009, 0.038, 0.205),
    "gram_first": gram(0.5, 1.2, 7, 8.5),
    "gram_again": gram(0.012, 0.08, 0.45, 0.42),
}

# Separate programs reached these on an H100 with CUDA 13.0. A slower peer flatters the library.
H100_PEER_MS = {
    ("headline_first", "cupy"): headline([63.6, 64.7, 64.6, 70.9], []),
    ("headline_first", "csrlsvchol"): headline([65, 776], [65, 776]),
    ("headline_first", "cudss"): headline([65, 521, 6220, 13476], [65, 521, 6220, 13476]),
    # These include forming the product again, where its time is known.
    ("headline_again", "cudss"): headline([1.02, 4.0, 28.1, 460], [1.02, 4.0, 28.1, 460]),
    ("spmv", "cusparse_expert"): spmv(0.193, 0.130, 0.188, 0.302),
    ("spmv_transposed", "cusparse"): spmv(0.250, 0.233, 0.428, 0.941),
    ("cg_iteration", "cg_host_scalars"): cg(0.0718, 0.0768, 0.119, 0.398),
    ("cg_iteration", "cg_graph"): cg(0.0184, 0.0237, 0.0795, 0.356),
    ("gram_first", "spgemm"): gram(0.38, 1.06, 6.5, 7.9),
    ("gram_again", "spgemm_reuse"): gram(0.12, 0.48, 0.95, 0.72),
}
WEAK_PEER_RATIO = 1.15

CPU_SPEED_UP = {
    "headline_first": {
        "gradient_316x316_easy": 1.3,
        "gradient_1000x1000_easy": 1.5,
        "gradient_316x316_hard": 1.0,
        "gradient_1000x1000_hard": 2.5,
    },
    "spmv": spmv(1.2, 1.2, 1.2, 1.2),
    "gram_again": gram(5, 5, 5, 5),
}

# Of a file that is not compressed.
READING_BYTES_A_SECOND = 200e6

# Host time beyond a bare launch.
EXPRESSION_OVERHEAD_SECONDS = 5e-6
COMPILED_OVERHEAD_SECONDS = 2e-6
PLANNING_SECONDS = 1e-3

# Tables, with a matrix and one of ten times its size. Timing noise is allowed a tenth.
GROWTH = [
    *(
        (table, f"gradient_{small}_{kind}", f"gradient_{large}_{kind}")
        for table in ("headline_first", "headline_again", "gram_first", "gram_again")
        for kind in ("easy", "hard")
        for small, large in (("316x316", "1000x1000"), ("1000x1000", "3162x3162"))
    ),
    ("spmv", "7pt_160x160x160", "7pt_345x345x345"),
    ("cg_iteration", "5pt_316x316", "5pt_1000x1000"),
    ("cg_iteration", "5pt_1000x1000", "5pt_3162x3162"),
]
GROWTH_ALLOWANCE = 1.1


def limit_for(row: Row, contestant: str, on_gpu: bool) -> float | None:
    """In seconds, for one of the library's columns."""
    if contestant == "lazysparse_limited":
        return 3 * unlimited if (unlimited := row.seconds()) else None
    if contestant == "lazysparse_long_run":
        return 1.1 * refactoring if (refactoring := row.seconds("cudss")) else None
    target = target_of(row, on_gpu)
    return target.seconds if target else None


def lacks_fastest_peer(row: Row) -> bool:
    """Whether a peer that did not run is known to beat those that did."""
    measured = row.peer_seconds()
    return measured is not None and any(
        table == row.table and peer not in row.cells and times[row.matrix] < measured * 1e3
        for (table, peer), times in H100_PEER_MS.items()
        if row.matrix in times
    )


def memory_multiple(row: Row) -> float:
    """Of the bytes of A and b, for the headline solve."""
    return 10 if row.matrix.endswith("_hard") else 5


@dataclass
class Target:
    seconds: float
    # How it follows from the fastest peer, if it does.
    rule: str = ""


def target_of(row: Row, on_gpu: bool) -> Target | None:
    if on_gpu and (milliseconds := H100_TARGET_MS.get(row.table, {}).get(row.matrix)):
        return Target(milliseconds / 1e3)
    peer = row.peer_seconds()
    if peer is None:
        return None
    if not on_gpu:
        speed_up = CPU_SPEED_UP.get(row.table, {}).get(row.matrix)
        return Target(peer / speed_up, f"{speed_up:g}×") if speed_up else None
    if row.table.startswith("spmm"):
        return Target(peer, "level")
    return Target(1.1 * peer + 5e-6, "near")
