"""The results as Markdown. A figure that misses its target is bold."""

from collections.abc import Iterable

from report import targets
from report.results import LIBRARY, Results, Row, ratio
from report.workloads import (
    CONTESTANTS,
    UNITS_IN_A_SECOND,
    WORKLOADS,
    Workload,
    figure,
    matrix_title,
)

# The texts of a table's row, by the titles of their columns.
Line = dict[str, str]

KEY = (
    "Speed-up is over the fastest peer that ran. *Of copy* is the bytes of one pass over "
    "compressed rows and the vectors, for each second, as a share of the copy bandwidth; packed "
    "indices and caches can take it above 100%. Peak memory includes the operands, and the fastest "
    "peer's is in brackets. **Bold** misses its target."
)
GPU_KEY = (
    " Plain targets are for an H100. *Level* is the fastest peer's time, and *near* is that plus "
    "10% and 5 µs."
)


def section(title: str, lines: Iterable[Line]) -> str:
    """Nothing if there are no lines. Empty columns are left out."""
    rows = list(lines)
    if not rows:
        return ""
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    grid = [columns, ["---"] * len(columns), *([row[column] for column in columns] for row in rows)]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(texts)} |\n" for texts in grid)


class Judge:
    """Marks the figures of one line, and remembers whether all met their limits."""

    def __init__(self) -> None:
        self._outcomes: list[bool] = []

    def mark(self, text: str, is_met: bool) -> str:
        self._outcomes.append(is_met)
        return text if is_met else f"**{text}**"

    def at_most(
        self, value: float | None, limit: float | None, scale: float = 1, suffix: str = ""
    ) -> str:
        text = figure(value, scale, suffix)
        return text if value is None or limit is None else self.mark(text, value <= limit)

    def verdict(self) -> str:
        if not self._outcomes:
            return ""
        return "yes" if all(self._outcomes) else "**no**"


def workload_line(results: Results, workload: Workload, row: Row) -> Line:
    scale = UNITS_IN_A_SECOND[workload.unit]
    target = targets.target_of(row, results.on_gpu)
    judge = Judge()

    def time_of(name: str) -> str:
        is_ours = name.startswith(LIBRARY)
        if name in row.cells and row.cells[name].error:
            return judge.mark("failed", is_met=False) if is_ours else "failed"
        limit = targets.limit_for(row, name, results.on_gpu) if is_ours else None
        return judge.at_most(row.seconds(name), limit, scale)

    peer = row.fastest_peer()
    peer_peak = figure(row.peak_bytes(peer), 1e-6) if peer else ""
    bandwidth = ratio(row.counter("bytes"), row.seconds())
    rule = f" ({target.rule})" if target and target.rule else ""
    return {
        "Matrix": matrix_title(row.matrix),
        **{title: time_of(name) for name, title in CONTESTANTS.items()},
        "Speed-up": figure(row.speed_up(), suffix="×"),
        "Of copy": figure(ratio(bandwidth, results.copy_bandwidth()), 100, "%"),
        "Peak MB": figure(row.peak_bytes(), 1e-6) + (f" ({peer_peak})" if peer_peak else ""),
        "Target": figure(target.seconds, scale, rule) if target else "",
        "Met": judge.verdict(),
        "Notes": row.cells[LIBRARY].label if LIBRARY in row.cells else "",
    }


def overhead_lines(results: Results) -> Iterable[Line]:
    def line(what: str, seconds: float, bare: float | None, limit: float | None) -> Line:
        judge = Judge()
        return {
            "Host time of": what,
            "lazysparse": figure(seconds, 1e6),
            "Bare launch": figure(bare, 1e6),
            "Overhead": judge.at_most(seconds - (bare or 0), limit, 1e6),
            "Target": figure(limit, 1e6),
            "Met": judge.verdict(),
        }

    for row in results.rows("overhead_launch"):
        bare = row.seconds("bare_launch")
        for what, name, limit in (
            ("`b - A * x`, cached", LIBRARY, targets.EXPRESSION_OVERHEAD_SECONDS),
            ("`b - A * x`, compiled", "lazysparse_compiled", targets.COMPILED_OVERHEAD_SECONDS),
        ):
            if seconds := row.seconds(name):
                yield line(what, seconds, bare, limit if bare else None)
    for row in results.rows("overhead_planning"):
        if seconds := row.seconds():
            yield line("Planning and launching 100 nodes", seconds, None, targets.PLANNING_SECONDS)


def reading_lines(results: Results) -> Iterable[Line]:
    for row in results.rows():
        speed = ratio(row.counter("bytes"), row.seconds())
        if not row.table.startswith("read_") or speed is None:
            continue
        least = None if row.table == "read_gzipped" else targets.READING_BYTES_A_SECOND
        judge = Judge()
        text = figure(speed, 1e-6)
        yield {
            "File": row.table.removeprefix("read_").replace("_", " "),
            "Matrix": matrix_title(row.matrix),
            "MB of text": figure(row.counter("bytes"), 1e-6),
            "lazysparse": judge.mark(text, speed >= least) if least else text,
            "Eigen": figure(ratio(row.counter("bytes"), row.seconds("eigen")), 1e-6),
            "Target": figure(least, 1e-6),
            "Met": judge.verdict(),
        }


def memory_lines(results: Results) -> Iterable[Line]:
    for row in results.rows("headline_again"):
        if row.is_file or not (inputs := row.counter("input_bytes")):
            continue
        limit = targets.memory_multiple(row)
        limited = results.row("headline_limited", row.matrix)
        fits = limited.counter("fits")
        judge = Judge()
        held = ratio(row.counter("held_bytes"), inputs)
        yield {
            "Matrix": matrix_title(row.matrix),
            "A and b, MB": figure(inputs, 1e-6),
            "Held between solves": judge.at_most(held, limit, suffix="×"),
            "Peak": figure(ratio(row.peak_bytes(), inputs), suffix="×"),
            "Seven solves with the target as their limit": (
                "" if fits is None else judge.mark("fits" if fits else "fails", bool(fits))
            ),
            "Target": figure(limit, suffix="×"),
            "Met": judge.verdict(),
        }


def growth_lines(results: Results) -> Iterable[Line]:
    titles = {workload.table: workload.title for workload in WORKLOADS}
    for table, small_matrix, large_matrix in targets.GROWTH:
        small, large = results.row(table, small_matrix), results.row(table, large_matrix)
        if not (work := ratio(large.counter("entries"), small.counter("entries"))):
            continue
        limit = work * targets.GROWTH_ALLOWANCE
        judge = Judge()
        yield {
            "Workload": titles[table],
            "From": matrix_title(small_matrix),
            "To": matrix_title(large_matrix),
            "Entries": figure(work),
            "Time": judge.at_most(ratio(large.seconds(), small.seconds()), limit),
            "Peak memory": judge.at_most(ratio(large.peak_bytes(), small.peak_bytes()), limit),
            "Target": figure(limit),
            "Met": judge.verdict(),
        }


def weak_peer_lines(results: Results) -> Iterable[Line]:
    if "H100" not in results.device:
        return
    for (table, peer), known_times in targets.H100_PEER_MS.items():
        for matrix, known in known_times.items():
            seconds = results.row(table, matrix).seconds(peer)
            if seconds and seconds * 1e3 > known * targets.WEAK_PEER_RATIO:
                name = f"`{table}/{matrix}/{peer}`"
                yield {"Benchmark": name, "Here": figure(seconds, 1e3), "Known": figure(known)}


def error_lines(results: Results) -> Iterable[Line]:
    for name, message in results.errors().items():
        yield {"Benchmark": f"`{name}`", "Cause": " ".join(message.replace("|", "/").split())}


def markdown(results: Results) -> str:
    bandwidth = figure(results.copy_bandwidth(), 1e-9, " GB/s") or "not measured"
    key = KEY + (GPU_KEY if results.on_gpu else "")
    parts = [f"# {results.device}\n\nCopy bandwidth: {bandwidth}. {key}\n"]
    for is_file in (False, True):
        for workload in WORKLOADS:
            rows = [row for row in results.rows(workload.table) if row.is_file == is_file]
            title = f"{workload.title}{', files' if is_file else ''}, in {workload.unit}"
            parts.append(section(title, (workload_line(results, workload, row) for row in rows)))
    parts += [
        section("read_sparse, in MB/s", reading_lines(results)),
        section("Overheads, in µs", overhead_lines(results)),
        section("Memory of the solve, as a multiple of A and b", memory_lines(results)),
        section("Growth, as factors", growth_lines(results)),
        section("Peers over 15% slower than they are known to be, in ms", weak_peer_lines(results)),
        section("Failures", error_lines(results)),
    ]
    return "\n".join(part for part in parts if part)
