"""Run the test suite under Wine, on the trimmed Python that make.py has left. Other arguments go to pytest.

python run.py dev python packaging/suite.py [--resume]

With --resume, the tests that passed or were skipped last time are not run again.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import ledger
import make
import pytest
import wine

_RUNTIME = wine.WORK / "suite"
_SITE = _RUNTIME / "Lib" / "site-packages"
_READERS = wine.WORK / "readers"  # of exports, independent of ours
_PATIENCE = 600  # seconds for one test
_PYTEST = f"""
    -u -m pytest -q --tb=short -p no:cacheprovider -p ledger --continue-on-collection-errors
    -o faulthandler_timeout={_PATIENCE} -o faulthandler_exit_on_timeout=true
"""
_GOOD = ("passed", "skipped")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--resume", action="store_true")
    options, for_pytest = parser.parse_known_args()
    if options.resume:
        kept = [entry for entry in ledger.read().values() if entry.outcome in _GOOD]
    else:
        kept = []
        _make_runtime()
    ledger.PATH.write_text("")
    for entry in kept:
        ledger.write(entry)
    status = _run_past_crashes(for_pytest)
    _report()
    outcomes = set(_outcomes())
    has_ended = status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)  # as when none was left to run
    return 0 if has_ended and outcomes and outcomes.issubset(_GOOD) else 1


def _make_runtime() -> None:
    shutil.rmtree(_RUNTIME, ignore_errors=True)
    # Without the app and what isolates it, as the tests are of the checkout.
    left_out = shutil.ignore_patterns("gd_explorer*", "*._pth", "sitecustomize.*")
    shutil.copytree(make.BUNDLE / "runtime", _RUNTIME, ignore=left_out)
    locks = [(wine.ROOT / "requirements" / name).read_text().splitlines() for name in ("dev.txt", "app.txt")]
    only_for_tests = wine.WORK / "tests.txt"
    only_for_tests.write_text("\n".join(set(locks[0]) - set(locks[1])))
    make.install(_SITE, "--no-deps", "--requirements", only_for_tests)
    (_SITE / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2")  # Wine 8 lacks it, and shutil copes
    wine.conda(_READERS, "poppler")


def _run_past_crashes(arguments: list[str]) -> int:
    """Start pytest anew for as long as a test brings it down. Returns its last status."""
    while True:
        crashed_before = _outcomes()["crashed"]
        status = _run_pytest(arguments)
        if _outcomes()["crashed"] == crashed_before:
            return status


def _run_pytest(arguments: list[str]) -> int:
    importable = [wine.windows_path(folder) for folder in (wine.ROOT, wine.ROOT / "packaging")]
    variables = {
        "PYTHONPATH": ";".join(importable),
        "WINEPATH": wine.windows_path(_READERS / "Library" / "bin"),
        "NUMBA_CPU_NAME": "generic",  # as in the download
    }
    with wine.running():
        tests = wine.start(_RUNTIME / "python.exe", *_PYTEST.split(), *arguments, cwd=wine.ROOT, **variables)
        # Not read here, as what a crashed test has started may hold the pipe open until Wine is stopped.
        echo = subprocess.Popen(["cat"], stdin=tests.stdout)
        status = _wait_for(tests)
    echo.wait()
    return status


def _wait_for(tests: subprocess.Popen[bytes]) -> int:
    """pytest's status. It ends a test that hangs by itself, but may also hang before the first or after the last."""
    started = time.time()
    while time.time() < max(started, ledger.PATH.stat().st_mtime) + _PATIENCE + 10:
        with suppress(subprocess.TimeoutExpired):
            return tests.wait(timeout=5)
    print("pytest does not end, and is stopped.", flush=True)
    return pytest.ExitCode.INTERRUPTED


def _outcomes() -> Counter[str]:
    return Counter(entry.outcome for entry in ledger.read().values())


def _report() -> None:
    """Sum up all the starts of pytest."""
    entries = ledger.read().values()
    skipped = Counter(entry.reason for entry in entries if entry.outcome == "skipped")
    for reason, count in skipped.most_common():
        print(f"{count:5} skipped: {reason}")
    for entry in entries:
        if entry.outcome not in _GOOD:
            print(f"{entry.outcome.upper()} {entry.test}")
    print(", ".join(f"{count} {outcome}" for outcome, count in _outcomes().most_common()))


if __name__ == "__main__":
    sys.exit(main())
