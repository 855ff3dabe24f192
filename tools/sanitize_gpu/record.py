"""What lets a run be resumed."""

from pathlib import Path

from suite import Case, SetupError


class Record:
    """The cases that are clean under one tool. A file may hold those of several."""

    def __init__(self, file: Path | None, tool: str) -> None:
        self._file = file
        self._tool = tool
        self._lines: set[str] = set()
        if file:
            file.touch()
            try:
                self._lines = set(file.read_text().splitlines())
            except UnicodeDecodeError as error:
                raise SetupError(f"{file} is not a record of cases.") from error

    def __contains__(self, case: Case) -> bool:
        return self._line(case) in self._lines

    def add(self, cases: list[Case]) -> None:
        lines = [self._line(case) for case in cases]
        self._lines.update(lines)
        if self._file:
            with self._file.open("a") as file:
                file.writelines(f"{line}\n" for line in lines)

    def _line(self, case: Case) -> str:
        return f"{self._tool} {case}"
