"""How compute-sanitizer is called for this project, and what counts as clean."""

import ctypes.util
import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from threading import Event

from suite import Batch, Case, SetupError

COMMON_OPTIONS = [
    "--error-exitcode=1",
    "--target-processes=all",
    "--max-connections=256",  # each process needs a port, and the default has ten
    "--report-api-errors=no",  # tests provoke such errors
    "--kernel-name-exclude=kns=fill_words",  # the slow filler of the tests of leftovers
]
TOOL_OPTIONS = {
    "memcheck": [],
    "initcheck": [],
    "racecheck": [
        # It reports hazards in cuSPARSE's csrgeam_windowBased_core. tests/failing_cuda checks
        # that kernel's results.
        "--kernel-name=kns=lazysparse",
        "--kernel-name=kns=fused_step",
        # Without these and jemalloc, it can take tens of gigabytes of the host's memory.
        "--force-blocking-launches",
        "--racecheck-num-workers=3",
    ],
}
SUMMARY = re.compile(r"^=+ (?:ERROR|RACECHECK) SUMMARY: (\d+) ", re.MULTILINE)
REPORT = re.compile(r"^=+ (?!COMPUTE-SANITIZER|\w+ SUMMARY: 0 )\S", re.MULTILINE)
# From --duration. doctest's own totals also count the cases outside --first and --last.
FINISHED_CASE = re.compile(r"^[\d.]+ s: (.*)$", re.MULTILINE)
JEMALLOC = ctypes.util.find_library("jemalloc")


class Verdict(Enum):
    CLEAN = "clean"
    FAILED = "FAILED"
    STOPPED = "stopped"
    NOT_STARTED = "not started"


def why_left_out(tool: str, case: Case) -> str | None:
    if case.name in (
        "warmed runs do not wait for the application's other streams",
        "nor do runs that each record a graph, however many came before",
    ):
        return "the tools wait for every launch"
    if case.name == "leftovers in shared memory reach the next kernel":
        return "under the tools they do not"
    if tool == "initcheck" and case.entry.name == "benchmarks.cuda":
        return "the peers leave SpGEMM's workspace uncleared, and its scans read that"
    return None


@dataclass(frozen=True)
class Sanitizer:
    tool: str
    build: Path
    logs: Path
    stop: Event

    def require_planted_fault_found(self) -> None:
        log = self.logs / "planted_fault.log"
        program = [str(self.build / "bin/planted_fault"), self.tool]
        status = self._run(program, dict(os.environ), ".", log)
        if status is None:
            raise SetupError("Stopped before any case was checked.")
        text = log.read_text(errors="replace")
        # A tool that cannot use the GPU counts errors too, but names no kernel.
        if status == 0 or not any(map(int, SUMMARY.findall(text))) or "lazysparse::" not in text:
            raise SetupError(f"{self.tool} did not report a planted fault: see {log}")

    def check(self, batch: Batch) -> Verdict:
        if self.stop.is_set():
            return Verdict.NOT_STARTED
        log = self.logs / f"{batch}.log"
        command = batch.command
        if self.tool == "initcheck" and batch.entry.name.startswith("embedding_tests"):
            # It takes a copy's source as unwritten if a kernel of the same graph writes it.
            command = ["--check-api-memory-access=no", *command]
        status = self._run(command, batch.entry.environment, batch.entry.folder, log)
        text = log.read_text(errors="replace")
        if status is None:
            return Verdict.FAILED if REPORT.search(text) else Verdict.STOPPED
        ran_all = not batch.entry.uses_doctest or FINISHED_CASE.findall(text) == batch.names
        is_clean = status == 0 and ran_all and set(SUMMARY.findall(text)) == {"0"}
        return Verdict.CLEAN if is_clean else Verdict.FAILED

    def _settings(self) -> dict[str, str]:
        # The tools fault on a WHILE node while processes share the GPU. A loop that is over would
        # also load, and discard, memory that was never written.
        settings = {"LAZYSPARSE_HOST_LOOPS": "1"}
        if self.tool == "racecheck":
            preloaded = [self.build / "lib/libshort_waits.so", JEMALLOC]
            settings["LD_PRELOAD"] = ":".join(str(library) for library in preloaded if library)
            settings["MALLOC_CONF"] = "thp:always"
        return settings

    def _run(
        self, command: list[str], environment: dict[str, str], folder: str, log: Path
    ) -> int | None:
        """The exit status, or None if it was stopped."""
        options = [f"--tool={self.tool}", *COMMON_OPTIONS, *TOOL_OPTIONS[self.tool]]
        command = ["compute-sanitizer", *options, *command]
        environment = environment | self._settings()
        added = [f"{key}={value}" for key, value in environment.items() - os.environ.items()]
        with log.open("w") as output:
            print(shlex.join(["env", *sorted(added), *command]), file=output, flush=True)
            process = subprocess.Popen(
                command,
                env=environment,
                cwd=folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        while process.poll() is None and not self.stop.wait(0.05):
            pass
        status = process.poll()
        # The program is a grandchild, and would outlive a tool that is killed or crashes.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return status
