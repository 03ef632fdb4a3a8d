"""Start gd-explorer from a checkout, with nothing installed but Python.

    python run.py [ARGUMENTS]       the app, with any of its arguments
    python run.py test [ARGUMENTS]  the tests, which need no display
    python run.py dev TOOL ...      a development tool, such as `ruff check` or `python tests/benchmarks/run.py`

The locked versions are installed into .venv, once.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def install(lock: Path) -> None:
    stamp = ENVIRONMENT / lock.name
    if stamp.exists() and stamp.read_bytes() == lock.read_bytes():
        return
    print(f"Installing what gd-explorer needs into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError, SystemExit) as error:
        sys.exit(f"Cannot make {ENVIRONMENT}: {error}\nOn Debian or Ubuntu, run: sudo apt-get install python3-venv")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-r", str(lock)], stdout=sys.stderr):
        sys.exit("The installation failed; pip says why above. Run this command again to retry.")
    stamp.write_bytes(lock.read_bytes())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("gd-explorer needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")
    environment = dict(os.environ, PYTHONPATH=str(ROOT), PATH=str(PROGRAMS) + os.pathsep + os.environ.get("PATH", ""))
    install(ROOT / "requirements" / "app.txt")
    if arguments[:1] == ["test"]:
        arguments = ["dev", "pytest", *arguments[1:]]
    if arguments[:1] == ["dev"] and len(arguments) > 1:
        install(ROOT / "requirements" / "dev.txt")
        return subprocess.call([str(PROGRAMS / arguments[1]), *arguments[2:]], env=environment, cwd=ROOT)
    command = [PYTHON, "-m", "gd_explorer", *arguments]
    if os.name != "nt":  # become the app, so that signals reach it
        os.execve(PYTHON, command, environment)
    return subprocess.call(command, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
