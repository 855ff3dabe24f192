"""The GPU suite as CTest knows it, cut into cases and batches."""

import json
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

SKIP_STATUS = 77


class SetupError(Exception):
    """Nothing can be checked until this is mended."""


class SkippedError(SetupError):
    """A program says why it cannot run here."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One test of CTest."""

    name: str
    command: list[str]
    environment: dict[str, str]
    folder: str

    @property
    def uses_doctest(self) -> bool:
        return self.command[0].endswith("_tests")


@dataclass(frozen=True)
class Case:
    entry: Entry
    number: int
    name: str

    def __str__(self) -> str:
        return f"{self.entry.name} {self.number} {self.name}"

    @property
    def needs_own_process(self) -> bool:
        return self.name.startswith("leftovers in shared memory")


@dataclass(frozen=True)
class Batch:
    """Consecutive cases of one entry, for one process."""

    cases: list[Case]

    def __str__(self) -> str:
        return f"{self.entry.name}.{self.cases[0].number}-{self.cases[-1].number}"

    @property
    def entry(self) -> Entry:
        return self.cases[0].entry

    @property
    def names(self) -> list[str]:
        return [case.name for case in self.cases]

    @property
    def command(self) -> list[str]:
        if not self.entry.uses_doctest:
            return self.entry.command
        first, last = self.cases[0].number, self.cases[-1].number
        return [*self.entry.command, f"--first={first}", f"--last={last}", "--duration"]


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode == SKIP_STATUS:
        raise SkippedError(done.stdout.strip())
    if done.returncode != 0:
        raise SetupError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def read_entries(build: Path, pattern: re.Pattern[str]) -> Iterator[Entry]:
    if not (build / "CTestTestfile.cmake").is_file():
        raise SetupError(f"{build} holds no build with tests.")
    query = ["ctest", "--test-dir", str(build), "--show-only=json-v1", "--label-regex", "cuda"]
    tests = json.loads(output_of(query))["tests"]
    if not tests:
        raise SetupError(f"{build} was built without CUDA.")
    settings = {"LAZYSPARSE_REQUIRE_GPU": "1"}
    if data := os.environ.get("LAZYSPARSE_TEST_DATA"):
        settings["LAZYSPARSE_TEST_DATA"] = str(Path(data).resolve())  # tests run in other folders
    for test in (test for test in tests if pattern.search(test["name"])):
        if "command" not in test:
            raise SetupError(f"The program of {test['name']} is not built.")
        properties = {item["name"]: item["value"] for item in test["properties"]}
        own = dict(setting.split("=", 1) for setting in properties.get("ENVIRONMENT", []))
        environment = os.environ | own | settings
        yield Entry(test["name"], test["command"], environment, properties["WORKING_DIRECTORY"])


def read_cases(entry: Entry) -> list[Case]:
    if not entry.uses_doctest:
        return [Case(entry, 1, "the whole program")]
    try:
        lines = output_of([*entry.command, "--list-test-cases"], entry.environment).splitlines()
    except SkippedError as reason:
        print(f"left out: {entry.name}. {reason}")
        return []
    rules = [index for index, line in enumerate(lines) if line.startswith("=====")]
    names = lines[rules[0] + 1 : rules[-1]]
    return [Case(entry, number, name) for number, name in enumerate(names, 1)]


def can_follow(case: Case, last: Case) -> bool:
    is_next = case.entry is last.entry and case.number == last.number + 1
    return is_next and not case.needs_own_process and not last.needs_own_process


def in_batches(cases: Iterable[Case], size: int) -> list[Batch]:
    batches: list[Batch] = []
    for case in cases:
        if batches and len(batches[-1].cases) < size and can_follow(case, batches[-1].cases[-1]):
            batches[-1].cases.append(case)
        else:
            batches.append(Batch([case]))
    return batches
