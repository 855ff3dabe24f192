#!/usr/bin/env python3
"""Runs the benchmarks beside their peers, prints the tables, and draws the chart.

It uses the device that LAZYSPARSE_DEVICE names. Benchmarks are called TABLE/MATRIX/CONTESTANT.
A wrong result or a failed peer gives exit status 1; a missed target does not.
"""

import argparse
import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from report import chart, tables
from report.results import Json, Results, failed_entry

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
UNKNOWN_DEVICE = {"device": "an unknown device"}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--filter", default=".", metavar="REGEX", help="only the benchmarks whose names match")
    add("--slow", action="store_true", help="also the slow ones, whose names end in /slow")
    add("--matrices", metavar="FOLDER", help="also the Matrix Market files in this folder")
    add("--no-cupy", action="store_true", help="leave out CuPy, even where it is installed")
    add(
        "--program",
        type=Path,
        default=BUILD / "release/bin/lazysparse_benchmarks",
        help="default: %(default)s",
    )
    add(
        "--output",
        type=Path,
        default=BUILD / "benchmark-results",
        metavar="FOLDER",
        help="for results.json, tables.md and chart.svg; default: %(default)s",
    )
    add(
        "--results",
        type=Path,
        nargs="+",
        metavar="JSON",
        help="run nothing, and report on these earlier results together",
    )
    return parser.parse_args()


def read_output(path: Path) -> Json:
    """Also of a program that crashed, which leaves the list and the object open."""
    text = path.read_text(errors="replace")
    for ending in ("", "]}"):
        try:
            document: Json = json.loads(text + ending)
        except json.JSONDecodeError:
            continue
        return document
    return {"context": UNKNOWN_DEVICE, "benchmarks": []}


def run_program(command: list[str], output: Path) -> Json:
    """Goes on after a benchmark that ends the process, so that it costs only its own cell."""
    document: Json = {"context": UNKNOWN_DEVICE, "benchmarks": []}
    after: list[str] = []
    while True:
        output.write_text("")
        run = [*command, *after, f"--benchmark_out={output}"]
        status = subprocess.run(run, stdout=sys.stderr, check=False).returncode
        part = read_output(output)
        if part["context"] != UNKNOWN_DEVICE:
            document["context"] = part["context"]
        document["benchmarks"] += part["benchmarks"]
        if status == 0:
            return document

        listing = [*command, *after, "--benchmark_list_tests"]
        names = subprocess.run(listing, capture_output=True, text=True, check=False).stdout.split(
            "\n"
        )
        unfinished = [name for name in names if name][len(part["benchmarks"]) :]
        if not unfinished:
            return document
        name = unfinished[0].partition("/iterations:")[0]
        document["benchmarks"].append(failed_entry(name, f"the process ended with status {status}"))
        after = [f"--after={name}"]


def has_cupy() -> bool:
    return all(importlib.util.find_spec(name) for name in ("cupy", "scipy"))


def run_cupy(results: Results, matrices: Path, with_slow: bool) -> list[Json]:
    """On the rows that have run, as far as their matrices were exported."""
    rows = [
        f"{row.table}/{row.matrix}"
        for row in results.rows()
        if (matrices / row.matrix).exists() and (with_slow or not row.matrix.endswith("_hard"))
    ]
    if not rows:
        return []
    command = [sys.executable, str(HERE / "peers/cupy_peer.py"), str(matrices), *rows]
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    entries: list[Json] = [
        json.loads(line) for line in process.stdout.splitlines() if line.startswith("{")
    ]
    if process.returncode != 0:
        message = f"the script ended with status {process.returncode}"
        entries.append(failed_entry("script/all/cupy", message))
    return entries


def run_all(options: argparse.Namespace) -> Json:
    # Every table needs the copy bandwidth.
    command = [str(options.program.resolve()), f"--benchmark_filter=^copy/|{options.filter}"]
    if options.slow:
        command.append("--slow")
    if options.matrices:
        command.append(f"--matrices={options.matrices}")
    with_cupy = not options.no_cupy and has_cupy()
    with tempfile.TemporaryDirectory() as scratch:
        if with_cupy:
            command.append(f"--export={scratch}")
        # The program writes there as it goes, so an interrupted run leaves what it had finished.
        document = run_program(command, options.output / "results.json")
        results = Results([document])
        if not any(row.table != "copy" for row in results.rows()):
            raise ValueError("no benchmark has run")
        if with_cupy and results.on_gpu:
            document["benchmarks"] += run_cupy(results, Path(scratch), options.slow)
    return document


def main() -> int:
    options = parse_options()
    options.output.mkdir(parents=True, exist_ok=True)
    if options.results:
        documents = [read_output(path) for path in options.results]
    elif not options.program.exists():
        raise ValueError(f"{options.program} is missing. Build it with tools/test.")
    else:
        documents = [run_all(options)]
        (options.output / "results.json").write_text(json.dumps(documents[0], indent=1))
    results = Results(documents)
    text = tables.markdown(results)
    (options.output / "tables.md").write_text(text, encoding="utf-8")
    (options.output / "chart.svg").write_text(chart.svg(results), encoding="utf-8")
    print(text, end="")
    return 1 if results.errors() else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
