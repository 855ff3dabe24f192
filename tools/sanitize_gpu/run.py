#!/usr/bin/env python3
"""Runs the GPU suite under one tool of compute-sanitizer, after it has found a planted fault.

A case is written as "ENTRY NUMBER NAME", where ENTRY is its test in CTest. The exit status is 0
only if every selected case is clean.
"""

import argparse
import re
import shutil
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from sanitizer import TOOL_OPTIONS, Sanitizer, why_left_out
from suite import Batch, Case, SetupError, in_batches, read_cases, read_entries

RELEASE = Path(__file__).resolve().parents[2] / "build/release"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tool", choices=TOOL_OPTIONS)
    add("--build", type=Path, default=RELEASE, metavar="FOLDER", help="default: %(default)s")
    add("--entries", default=".", metavar="REGEX", help="only the CTest entries that match")
    add("--cases", type=regex, default="", metavar="REGEX", help="only the cases that match")
    add("--jobs", type=positive, default=3, help="processes at once; default: %(default)s")
    add("--batch", type=positive, default=10, help="cases in a process; default: %(default)s")
    add("--seconds", type=positive, help="stop after this long")
    add("--record", type=Path, metavar="FILE", help="skip the cases in it, and add the clean ones")
    return parser.parse_args()


def select_cases(options: argparse.Namespace) -> list[Case]:
    with ThreadPoolExecutor(options.jobs) as pool:
        listed = list(pool.map(read_cases, read_entries(options.build, options.entries)))
    selected = []
    for case in (case for cases in listed for case in cases if options.cases.search(str(case))):
        if reason := why_left_out(options.tool, case):
            print(f"left out, since {reason}: {case}")
        else:
            selected.append(case)
    if not selected:
        raise SetupError("No case is selected.")
    return selected


def as_they_end(checks: Iterable[Future[bool | None]]) -> Iterator[Future[bool | None]]:
    """Wakes often: only this thread runs signal handlers, but a signal may go to another."""
    running = set(checks)
    while running:
        ended, running = wait(running, timeout=0.1)
        yield from ended


def check_batches(
    sanitizer: Sanitizer, batches: list[Batch], jobs: int, record: Path | None
) -> list[Case]:
    """Returns the clean cases."""
    clean: list[Case] = []
    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        checks = {pool.submit(sanitizer.check, batch): batch for batch in batches}
        for check in as_they_end(checks):
            batch, is_clean = checks[check], check.result()
            if is_clean is None:
                continue
            if is_clean:
                clean += batch.cases
            if is_clean and record:
                with record.open("a") as file:
                    file.writelines(f"{case}\n" for case in batch.cases)
            verdict = "clean " if is_clean else "FAILED"
            print(f"{time.monotonic() - start:5.0f} s {verdict} {batch}", flush=True)
    return clean


def run(options: argparse.Namespace) -> bool:
    if not shutil.which("compute-sanitizer"):
        raise SetupError("compute-sanitizer is not on the PATH.")
    stop = Event()
    for ending in (signal.SIGALRM, signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())
    signal.alarm(options.seconds or 0)

    selected = select_cases(options)
    recorded = set()
    if options.record:
        options.record.touch()
        recorded = set(options.record.read_text().splitlines())
    waiting = [case for case in selected if str(case) not in recorded]

    build = options.build.resolve()
    sanitizer = Sanitizer(options.tool, build, build / "sanitize_gpu" / options.tool, stop)
    sanitizer.logs.mkdir(parents=True, exist_ok=True)
    sanitizer.require_planted_fault_found()
    batches = in_batches(waiting, options.batch)
    left = len(waiting) - len(check_batches(sanitizer, batches, options.jobs, options.record))
    print(f"{len(selected) - left} of {len(selected)} cases are clean. Logs: {sanitizer.logs}")
    return left == 0


if __name__ == "__main__":
    try:
        sys.exit(0 if run(parse_options()) else 1)
    except (SetupError, OSError) as error:
        sys.exit(f"error: {error}")
