"""A pytest plugin that writes down each test as it goes, and leaves out those that are written down already.

So a test that takes its Python down with it costs only itself: the next Python goes on from there.
"""

import json
from pathlib import Path
from typing import NamedTuple

import pytest

PATH = Path(__file__).resolve().parents[1] / "build" / "windows" / "ledger.jsonl"


class Entry(NamedTuple):
    test: str
    outcome: str  # passed, skipped, failed or crashed
    reason: str = ""
    seconds: float = 0.0


def read() -> dict[str, Entry]:
    """The last word on each test."""
    entries = [Entry(*json.loads(line)) for line in PATH.read_text(encoding="ascii").splitlines()]
    return {entry.test: entry for entry in entries}


def write(entry: Entry) -> None:
    with PATH.open("a", encoding="ascii") as file:
        print(json.dumps(entry), file=file)


_reports: list[pytest.TestReport] = []  # of the running test: its setup, call and teardown


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if not report.passed:
        write(Entry(report.nodeid, report.outcome, _reason(report)))


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    done = read()
    items[:] = [item for item in items if item.nodeid not in done]


def pytest_runtest_logstart(nodeid: str) -> None:
    _reports.clear()
    write(Entry(nodeid, "crashed", "Python died, or the test did not end in time."))  # until it is seen to end


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    _reports.append(report)


def pytest_runtest_logfinish(nodeid: str) -> None:
    worst = max(_reports, key=lambda report: (report.failed, report.skipped))
    seconds = sum(report.duration for report in _reports)
    write(Entry(nodeid, worst.outcome, _reason(worst), round(seconds, 2)))


def _reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    if isinstance(report.longrepr, tuple):  # of a skipped test: its file, line and reason
        return report.longrepr[2].removeprefix("Skipped: ")
    return report.longreprtext
