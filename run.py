"""Start gd-explorer from a checkout, with nothing installed but Python.

    python run.py [ARGUMENTS]       the app, with any of its arguments
    python run.py test [ARGUMENTS]  the tests, which need no display
    python run.py dev TOOL ...      a development tool, such as `ruff check` or `python tests/benchmarks/run.py`

The locked versions are installed into .venv, once.
"""

from __future__ import annotations  # so that an old Python gets as far as being told that it is

import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
APP_LOCK = ROOT / "requirements" / "app.txt"

# The oldest and the newest Python 3 for which the lock has wheels, by system and processor.
PYTHONS = {
    ("Linux", "x86_64"): (11, 15),
    ("Linux", "aarch64"): (11, 15),
    ("macOS", "arm64"): (11, 15),
    ("macOS", "x86_64"): (11, 13),
    ("Windows", "amd64"): (11, 15),
    ("Windows", "arm64"): (12, 14),
}
OLDEST_MACOS = 14
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}


def this_computer() -> tuple[str, str, str]:
    """The system, the processor that this Python is for, and the version of macOS or of glibc."""
    if sys.platform == "win32":
        return "Windows", sysconfig.get_platform().replace("win-", ""), ""
    if sys.platform == "darwin":  # asked of the system, which tells an older Python that it is 10.16
        return "macOS", platform.machine(), subprocess.getoutput("SYSTEM_VERSION_COMPAT=0 sw_vers -productVersion")
    library, version = platform.libc_ver()
    return platform.system(), platform.machine(), version if library == "glibc" else ""


def unmet_need(system: str, processor: str, version: str, python: tuple[int, int]) -> str:
    """What the locked packages need and such a computer lacks, if anything."""
    if (system, processor) not in PYTHONS:
        return f"a 64-bit Python for Windows, macOS or Linux, on x86 or ARM. This one is for {system} on {processor}."
    numbers = tuple(int(part) for part in version.split(".") if part.isdigit())
    if system == "macOS" and numbers < (OLDEST_MACOS,):
        return f"macOS {OLDEST_MACOS} or newer, and this is {version}."
    if system == "Linux" and numbers < OLDEST_GLIBC[processor]:
        major, minor = OLDEST_GLIBC[processor]
        return f"a Linux with glibc {major}.{minor} or newer, and this has {version or 'another C library'}."
    oldest, newest = PYTHONS[system, processor]
    if not (3, oldest) <= python <= (3, newest):
        return f"Python 3.{oldest} to 3.{newest} on {system} ({processor}), and this is {python[0]}.{python[1]}."
    return ""


def install(lock: Path) -> None:
    stamp = ENVIRONMENT / lock.name
    if stamp.exists() and stamp.read_bytes() == lock.read_bytes():
        return
    need = unmet_need(*this_computer(), sys.version_info[:2])
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        need = "the usual build of Python, and this is the free-threaded one."
    if need:
        sys.exit(f"gd-explorer needs {need} Nothing was installed.")
    print(f"Installing what gd-explorer needs into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError, SystemExit) as error:
        sys.exit(f"Cannot make {ENVIRONMENT}: {error}\nOn Debian or Ubuntu, run: sudo apt-get install python3-venv")
    if subprocess.call(
        [PYTHON, "-m", "pip", "install", "--quiet", "--only-binary", ":all:", "-r", str(lock)], stdout=sys.stderr
    ):
        sys.exit("The installation failed; pip says why above. Run this command again to retry.")
    if lock == APP_LOCK:  # if this fails, the app compiles as it opens
        subprocess.call([PYTHON, "-m", "compileall", "-q", "gd_explorer"], cwd=ROOT, stdout=sys.stderr)
        subprocess.call([PYTHON, "-m", "gd_explorer.engine.precompile"], cwd=ROOT, stdout=sys.stderr)
    stamp.write_bytes(lock.read_bytes())


def main(arguments: list[str]) -> int:
    environment = dict(os.environ, PYTHONPATH=str(ROOT), PATH=str(PROGRAMS) + os.pathsep + os.environ.get("PATH", ""))
    install(APP_LOCK)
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
