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
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from record import Record
from sanitizer import JEMALLOC, TOOL_OPTIONS, Sanitizer, Verdict, why_left_out
from suite import Batch, Case, SetupError, in_batches, read_cases, read_entries

RELEASE = Path(__file__).resolve().parents[2] / "build/release"


def positive(text: str) -> int:
    if not 1 <= int(text) <= 10**9:
        raise argparse.ArgumentTypeError("must be from 1 to 1000000000")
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
    add("--entries", type=regex, default="", metavar="REGEX", help="only the entries that match")
    add("--cases", type=regex, default="", metavar="REGEX", help="only the cases that match")
    add("--jobs", type=positive, default=1, help="processes at once; default: %(default)s")
    add("--batch", type=positive, default=10, help="cases in a process; default: %(default)s")
    add("--seconds", type=positive, help="stop the checks after this long")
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


def as_they_end(checks: Iterable[Future[Verdict]]) -> Iterator[Future[Verdict]]:
    """Wakes often: only this thread runs signal handlers, but a signal may go to another."""
    running = set(checks)
    while running:
        ended, running = wait(running, timeout=0.1)
        yield from ended


def check_batches(sanitizer: Sanitizer, batches: list[Batch], jobs: int, record: Record) -> None:
    start = time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        checks = {pool.submit(sanitizer.check, batch): batch for batch in batches}
        try:
            for check in as_they_end(checks):
                batch, verdict = checks[check], check.result()
                if verdict is Verdict.CLEAN:
                    record.add(batch.cases)
                if verdict is not Verdict.NOT_STARTED:
                    print(f"{time.monotonic() - start:5.0f} s {verdict.value} {batch}", flush=True)
        finally:
            sanitizer.stop.set()  # after an error, the pool would still run every batch


def stop_on_signals(seconds: int | None) -> Event:
    stop = Event()
    for ending in (signal.SIGALRM, signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())
    signal.alarm(seconds or 0)
    return stop


def new_log_folder(build: Path, tool: str) -> Path:
    """A rerun must not overwrite a rare report."""
    parent = build / "sanitize_gpu"
    parent.mkdir(exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=time.strftime(f"{tool}-%Y%m%d-%H%M%S-"), dir=parent))


def run(options: argparse.Namespace) -> bool:
    if not shutil.which("compute-sanitizer"):
        raise SetupError("compute-sanitizer is not on the PATH.")
    if options.tool == "racecheck" and not JEMALLOC:
        print("warning: without jemalloc, racecheck can take tens of gigabytes", file=sys.stderr)
    selected = select_cases(options)
    record = Record(options.record, options.tool)
    waiting = [case for case in selected if case not in record]

    build = options.build.resolve()
    logs = new_log_folder(build, options.tool)
    print(f"Logs: {logs}")
    sanitizer = Sanitizer(options.tool, build, logs, stop_on_signals(options.seconds))
    sanitizer.require_planted_fault_found()
    check_batches(sanitizer, in_batches(waiting, options.batch), options.jobs, record)
    clean = sum(case in record for case in selected)
    earlier = len(selected) - len(waiting)
    print(f"{clean} of {len(selected)} cases are clean, {earlier} of them from earlier runs.")
    return clean == len(selected)


if __name__ == "__main__":
    try:
        sys.exit(0 if run(parse_options()) else 1)
    except (SetupError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped before any case was checked.")
