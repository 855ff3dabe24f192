"""How compute-sanitizer is called for this project, and what counts as clean."""

import ctypes.util
import os
import re
import signal
import subprocess
from dataclasses import dataclass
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
        # It reports hazards in cuSPARSE's csrgeam2, whose results tests/failing_cuda checks.
        "--kernel-name=kns=lazysparse",
        "--kernel-name=kns=fused_step",
        # Without these and jemalloc, it can take tens of gigabytes of the host's memory.
        "--force-blocking-launches",
        "--racecheck-num-workers=3",
    ],
}
SUMMARY = re.compile(r"^=+ (?:ERROR|RACECHECK) SUMMARY: (\d+) ", re.MULTILINE)
# From --duration. doctest's own totals also count the cases outside --first and --last.
FINISHED_CASE = re.compile(r"^[\d.]+ s: (.*)$", re.MULTILINE)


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
        text = log.read_text(errors="replace")
        # A tool that cannot use the GPU counts errors too, but names no kernel.
        if not status or not any(map(int, SUMMARY.findall(text))) or "lazysparse::" not in text:
            raise SetupError(f"{self.tool} did not report a planted fault: see {log}")

    def check(self, batch: Batch) -> bool | None:
        """Whether the batch is clean and passes. None if it was stopped."""
        log = self.logs / f"{batch}.log"
        command = batch.command
        if self.tool == "initcheck" and batch.entry.name.startswith("embedding_tests"):
            # It takes a copy's source as unwritten if a kernel of the same graph writes it.
            command = ["--check-api-memory-access=no", *command]
        status = self._run(command, batch.entry.environment, batch.entry.folder, log)
        if status is None:
            return None
        text = log.read_text(errors="replace")
        if batch.entry.uses_doctest and FINISHED_CASE.findall(text) != batch.names:
            return False
        return status == 0 and set(SUMMARY.findall(text)) == {"0"}

    def _settings(self) -> dict[str, str]:
        # The tools fault on a WHILE node while processes share the GPU. A loop that is over would
        # also load, and discard, memory that was never written.
        settings = {"LAZYSPARSE_HOST_LOOPS": "1"}
        if self.tool == "racecheck":
            preloaded = [self.build / "lib/libshort_waits.so", ctypes.util.find_library("jemalloc")]
            settings["LD_PRELOAD"] = ":".join(str(library) for library in preloaded if library)
            settings["MALLOC_CONF"] = "thp:always"
        return settings

    def _run(
        self, command: list[str], environment: dict[str, str], folder: str, log: Path
    ) -> int | None:
        if self.stop.is_set():
            return None
        options = [f"--tool={self.tool}", *COMMON_OPTIONS, *TOOL_OPTIONS[self.tool]]
        with log.open("w") as output:
            process = subprocess.Popen(
                ["compute-sanitizer", *options, *command],
                env=environment | self._settings(),
                cwd=folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # the program is a grandchild, and must end with the tool
            )
        while process.poll() is None:
            if self.stop.wait(0.05):
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                return None
        return process.returncode
