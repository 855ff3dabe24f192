#!/usr/bin/env python3
"""sanitize_gpu_test.py PROGRAM: the script runs that doctest program under a made-up sanitizer."""

import fcntl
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
call="$*"
while [ "${1#--}" != "$1" ]; do shift; done
summary() { echo "========= ERROR SUMMARY: $1 errors"; }
# A child that holds the lock for as long as it lives.
linger() { exec 9>"$FOLDER/lock"; flock 9; (sleep 20; touch "$FOLDER/outlived") & }
case $1 in
  */planted_fault) eval "$PLANTED" ;;
  *) echo "$call" >>"$FOLDER/calls"; eval "$TESTED" ;;
esac
"""
FOUND = "echo lazysparse::kernel; summary 1; exit 1"
CLEAN = '"$@" && summary 0'
# A stand-in for a doctest program, whose cases are the lines of NAMES.
NAMED_TESTS = """#!/bin/sh
[ -n "$NAMES" ] || { echo "Skipped: no data."; exit 77; }
[ "$1" = --list-test-cases ] && exec printf '=====\\n%s\\n=====\\n' "$NAMES"
echo "$NAMES" | sed -n "${1#*=},${2#*=}s/^/0.1 s: /p"
"""


class SanitizeGpu(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name, text in {"compute-sanitizer": SANITIZER, "named_tests": NAMED_TESTS}.items():
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o755)
        self.register(entry=(PROGRAM, "LAZYSPARSE_DEVICE=cpu"))

    def register(self, **entries):
        (self.folder / "CTestTestfile.cmake").write_text(
            "".join(
                f'add_test({name} "{program}")\n'
                f'set_tests_properties({name} PROPERTIES LABELS cuda ENVIRONMENT "{setting}")\n'
                for name, (program, setting) in entries.items()
            )
        )

    def named(self, *names):
        return self.folder / "named_tests", "NAMES=" + "\n".join(names)

    def sanitize(self, *arguments, tool="memcheck", cases=" [1-5] ", planted=FOUND, tested=CLEAN):
        (self.folder / "calls").write_text("")
        options = [f"--build={self.folder}", f"--record={self.folder}/record"]
        return subprocess.run(
            [sys.executable, "-B", SCRIPT, tool, *options, rf"--cases=^\S+{cases}", *arguments],
            env=os.environ
            | {
                "PATH": f"{self.folder}:{os.environ['PATH']}",
                "FOLDER": str(self.folder),
                "PLANTED": planted,
                "TESTED": tested,
            },
            capture_output=True,
            text=True,
        )

    def calls(self):
        return [line.split() for line in (self.folder / "calls").read_text().splitlines()]

    def ranges_run(self):
        return [call[-3:-1] for call in self.calls()]

    def recorded(self):
        return [int(line.split()[2]) for line in (self.folder / "record").read_text().splitlines()]

    def logs(self):
        return [log.read_text() for log in self.folder.glob("sanitize_gpu/*/entry.*.log")]

    def assert_child_was_killed(self):
        with (self.folder / "lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
        self.assertFalse((self.folder / "outlived").exists())

    def test_a_second_run_takes_only_what_the_record_lacks(self):
        self.assertEqual(self.sanitize(cases=" 2 ").returncode, 0)
        done = self.sanitize("--batch=2")
        self.assertEqual(done.returncode, 0)
        self.assertIn("5 of 5 cases are clean, 1 of them from earlier runs", done.stdout)
        self.assertEqual(
            self.ranges_run(),
            [["--first=1", "--last=1"], ["--first=3", "--last=4"], ["--first=5", "--last=5"]],
        )
        self.assertEqual(sorted(self.recorded()), [1, 2, 3, 4, 5])

    def test_the_record_names_the_case_that_ran(self):
        self.sanitize(cases=" 3 ")
        name = (self.folder / "record").read_text().removeprefix("memcheck entry 3 ")
        self.assertIn(f" s: {name}", self.logs()[0])

    def test_one_tool_does_not_vouch_for_another(self):
        self.assertEqual(self.sanitize().returncode, 0)
        done = self.sanitize(tool="initcheck", tested="summary 1")
        self.assertEqual(done.returncode, 1)
        self.assertIn("0 of 5 cases are clean", done.stdout)

    def test_the_tool_gets_its_options_and_the_program_its_settings(self):
        self.register(entry=("/bin/true", "OWN=1"))
        settings = "$OWN$LAZYSPARSE_HOST_LOOPS$LAZYSPARSE_REQUIRE_GPU"
        summary = "========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)"
        done = self.sanitize(tool="racecheck", tested=f'[ {settings} = 111 ] && echo "{summary}"')
        self.assertIn("1 of 1 cases are clean", done.stdout)
        (call,) = self.calls()
        self.assertLessEqual({"--tool=racecheck", "--force-blocking-launches"}, set(call))
        self.assertEqual(call[-1], "/bin/true")

    def test_batches_end_at_entries_and_around_tests_of_leftovers(self):
        leftovers = "leftovers in shared memory: a sum"
        self.register(one=self.named("a", leftovers, "b", "c"), two=self.named(*"defgh"))
        done = self.sanitize(cases=" . (?![defg]$)")
        self.assertEqual(done.returncode, 0)
        batches = [line.split()[-1] for line in done.stdout.splitlines() if " s clean " in line]
        self.assertEqual(sorted(batches), ["one.1-1", "one.2-2", "one.3-4", "two.5-5"])

    def test_what_cannot_run_is_named_and_not_counted(self):
        impossible = "leftovers in shared memory reach the next kernel"
        self.register(one=self.named("a", impossible), data=self.named())
        done = self.sanitize()
        self.assertIn("1 of 1 cases are clean", done.stdout)
        self.assertRegex(done.stdout, f"left out, since .*: one 2 {impossible}")
        self.assertIn("left out: data. Skipped: no data.", done.stdout)

    def test_a_rerun_keeps_the_log_of_a_report(self):
        self.sanitize(tested="echo a rare report; summary 1")
        self.assertEqual(self.sanitize().returncode, 0)
        self.assertEqual(sorted("a rare report" in log for log in self.logs()), [False, True])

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
        self.assertIn("stopped entry.3-4", done.stdout)
        self.assertNotIn("entry.5-5", done.stdout)
        self.assertEqual(self.recorded(), [1, 2])

    def test_a_signal_to_any_thread_stops_the_run(self):
        worker = "$(ls /proc/$PPID/task | grep -vx $PPID | head -n 1)"
        done = self.sanitize(tested=f"linger; sleep 0.3; kill -TERM {worker}; wait")
        self.assertIn("stopped entry.1-5", done.stdout)
        self.assert_child_was_killed()

    def test_the_time_limit_stops_a_tool_that_hangs(self):
        done = self.sanitize("--seconds=1", planted=f"sleep 20; {FOUND}")
        self.assertEqual(done.returncode, 1)
        self.assertIn("Stopped before any case was checked", done.stderr)

    def test_a_stopped_batch_with_a_report_has_failed(self):
        done = self.sanitize(tested="echo ========= Invalid write; kill -INT $PPID; sleep 1000")
        self.assertIn("FAILED entry.1-5", done.stdout)

    def test_a_program_ends_with_a_tool_that_crashes(self):
        self.assertIn("FAILED entry.1-5", self.sanitize(tested="linger; kill -KILL $$").stdout)
        self.assert_child_was_killed()

    def test_a_record_that_cannot_be_written_ends_the_run(self):
        spoil = 'rm "$FOLDER/record" && mkdir "$FOLDER/record"'
        done = self.sanitize("--batch=1", tested=f"{spoil} || sleep 20; {CLEAN}")
        self.assertIn("Is a directory", done.stderr)
        self.assertLessEqual(len(self.calls()), 2)

    def test_a_tool_that_misses_the_planted_fault_checks_nothing(self):
        for planted in (
            "echo lazysparse::kernel; summary 0; exit 1",
            "echo lazysparse::kernel; summary 1",
            "echo Device not supported; summary 1; exit 1",
        ):
            with self.subTest(planted):
                done = self.sanitize(planted=planted)
                self.assertEqual(done.returncode, 1)
                self.assertIn("did not report a planted fault", done.stderr)
                self.assertEqual(self.ranges_run(), [])

    def test_bad_input_gets_its_cause(self):
        (self.folder / "binary").write_bytes(b"\xff\xfe")
        for argument, cause in {
            "--cases=no such case": "No case is selected",
            "--entries=none": "No case is selected",
            "--entries=(": "unterminated subpattern",
            "--seconds=99999999999": "must be from 1 to",
            f"--build={self.folder}/none": "holds no build with tests",
            f"--record={self.folder}/binary": "is not a record of cases",
        }.items():
            with self.subTest(argument):
                done = self.sanitize(argument)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(cause, done.stderr)
                self.assertNotIn("Traceback", done.stderr)


if __name__ == "__main__":
    unittest.main()
