#!/usr/bin/env python3
"""sanitize_gpu_test.py PROGRAM: the script runs that doctest program under a made-up sanitizer."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools/sanitize_gpu/run.py"
PROGRAM = sys.argv.pop(1)

# PLANTED and TESTED are the shell commands that stand for the two kinds of run.
SANITIZER = """#!/bin/sh
while [ "${1#--}" != "$1" ]; do shift; done
summary() { echo "========= ERROR SUMMARY: $1 errors"; }
case $1 in
  */planted_fault) eval "$PLANTED" ;;
  *) echo "$*" >>"$CALLS"; eval "$TESTED" ;;
esac
"""
FOUND = "echo lazysparse::kernel; summary 1; exit 1"
CLEAN = '"$@" && summary 0'


class SanitizeGpu(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "compute-sanitizer").write_text(SANITIZER)
        (self.folder / "compute-sanitizer").chmod(0o755)
        (self.folder / "CTestTestfile.cmake").write_text(
            f'add_test(entry "{PROGRAM}")\n'
            "set_tests_properties(entry PROPERTIES LABELS cuda ENVIRONMENT LAZYSPARSE_DEVICE=cpu)\n"
        )

    def sanitize(self, *arguments, cases="^entry [1-5] ", planted=FOUND, tested=CLEAN):
        (self.folder / "calls").write_text("")
        options = [f"--build={self.folder}", f"--record={self.folder}/record", f"--cases={cases}"]
        return subprocess.run(
            [sys.executable, "-B", SCRIPT, "memcheck", *options, "--jobs=1", *arguments],
            env=os.environ
            | {
                "PATH": f"{self.folder}:{os.environ['PATH']}",
                "CALLS": str(self.folder / "calls"),
                "PLANTED": planted,
                "TESTED": tested,
            },
            capture_output=True,
            text=True,
        )

    def ranges_run(self):
        return [line.split()[-3:-1] for line in (self.folder / "calls").read_text().splitlines()]

    def recorded(self):
        return [int(line.split()[1]) for line in (self.folder / "record").read_text().splitlines()]

    def test_a_second_run_takes_only_what_the_record_lacks(self):
        self.assertEqual(self.sanitize(cases="^entry 2 ").returncode, 0)
        done = self.sanitize("--batch=2")
        self.assertEqual(done.returncode, 0)
        self.assertIn("5 of 5 cases are clean", done.stdout)
        self.assertEqual(
            self.ranges_run(),
            [["--first=1", "--last=1"], ["--first=3", "--last=4"], ["--first=5", "--last=5"]],
        )
        self.assertEqual(sorted(self.recorded()), [1, 2, 3, 4, 5])

    def test_the_record_names_the_case_that_ran(self):
        self.sanitize(cases="^entry 3 ")
        name = (self.folder / "record").read_text().removeprefix("entry 3 ")
        log = self.folder / "sanitize_gpu/memcheck/entry.3-3.log"
        self.assertIn(f" s: {name}", log.read_text())

    def test_nothing_short_of_a_clean_pass_is_recorded(self):
        for fault, tested in {
            "a report": '"$@"; summary 2',
            "a report in one process of two": '"$@"; summary 2; summary 0',
            "no summary": '"$@"',
            "a failure": '"$@"; summary 0; exit 1',
            "too few cases": '"$@" --last=4; summary 0',
        }.items():
            with self.subTest(fault):
                done = self.sanitize(tested=tested)
                self.assertEqual(done.returncode, 1)
                self.assertIn("FAILED entry.1-5", done.stdout)
                self.assertEqual(self.recorded(), [])

    def test_a_stopped_run_keeps_what_was_clean(self):
        tested = f'[ "$2" = --first=1 ] && {CLEAN} || (kill -INT $PPID; sleep 1000)'
        done = self.sanitize("--batch=2", tested=tested)
        self.assertEqual(done.returncode, 1)
        self.assertIn("2 of 5 cases are clean", done.stdout)
        self.assertNotIn("FAILED", done.stdout)
        self.assertEqual(self.recorded(), [1, 2])

    def test_a_signal_to_any_thread_stops_the_run(self):
        worker = "$(ls /proc/$PPID/task | grep -vx $PPID | head -n 1)"
        done = self.sanitize(tested=f"sleep 0.3; kill -TERM {worker}; sleep 20; touch outlived")
        self.assertIn("0 of 5 cases are clean", done.stdout)
        self.assertFalse((self.folder / "outlived").exists())

    def test_a_tool_that_misses_the_planted_fault_checks_nothing(self):
        for planted in ("summary 0", "echo Device not supported; summary 1; exit 1"):
            with self.subTest(planted):
                done = self.sanitize(planted=planted)
                self.assertEqual(done.returncode, 1)
                self.assertIn("did not report a planted fault", done.stderr)
                self.assertEqual(self.ranges_run(), [])

    def test_an_empty_selection_is_an_error(self):
        for done in (self.sanitize(cases="no such case"), self.sanitize("--entries=none")):
            self.assertEqual(done.returncode, 1)
            self.assertIn("No case is selected", done.stderr)


if __name__ == "__main__":
    unittest.main()
