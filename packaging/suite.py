"""Run the test suite under Wine, on the trimmed Python that make.py has left. Arguments go to pytest.

python run.py dev python packaging/suite.py
"""

import shutil
import sys

import make
import wine

_RUNTIME = wine.WORK / "suite"
_SITE = _RUNTIME / "Lib" / "site-packages"


def main(arguments: list[str]) -> int:
    shutil.rmtree(_RUNTIME, ignore_errors=True)
    # Without the app and what isolates it, as the tests are of the checkout.
    shutil.copytree(make.BUNDLE / "runtime", _RUNTIME, ignore=shutil.ignore_patterns("gd_explorer*", "*._pth"))
    locks = [(wine.ROOT / "requirements" / name).read_text().splitlines() for name in ("dev.txt", "app.txt")]
    only_for_tests = wine.WORK / "tests.txt"
    only_for_tests.write_text("\n".join(set(locks[0]) - set(locks[1])))
    make.install(_SITE, "--no-deps", "--requirements", only_for_tests)
    (_SITE / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2")  # Wine 8 lacks it, and shutil copes
    return _run_tests(arguments)


def _run_tests(arguments: list[str]) -> int:
    with wine.running():
        command = (_RUNTIME / "python.exe", "-u", "-m", "pytest", "-p", "no:cacheprovider", *arguments)
        tests = wine.start(*command, cwd=wine.ROOT, PYTHONPATH=wine.windows_path(wine.ROOT))
        assert tests.stdout
        for line in tests.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
        return tests.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
