"""A Wine prefix of the build's own, in which Windows programs run on Debian 12."""

import getpass
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "windows"
PREFIX = WORK / "wine"
DRIVE = PREFIX / "drive_c"
PROFILE = DRIVE / "users" / getpass.getuser()
COMPILER = "x86_64-w64-mingw32-gcc"

_DEBIAN_PACKAGES = (
    "wine wine64 fonts-wine nsis gcc-mingw-w64-x86-64-win32 librsvg2-bin zip unzip "
    "xvfb openbox xdotool imagemagick poppler-utils fonts-noto-cjk"
)
_ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all,err+module",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,wbemprox,winemenubuilder.exe=;ucrtbase,mscms=n,b",
    "LC_ALL": "C.UTF-8",  # in which Wine reads file names
    "FONTCONFIG_FILE": str(PREFIX / "fonts.conf"),  # which hides this system's fonts
}
_CHINESE_FONT = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
_ICU = 78
_COLOUR_FUNCTIONS = ("GetColorProfileFromHandle", "CloseColorProfile", "WcsCreateIccProfile", "OpenColorProfileW")

Argument = str | Path


def call(*command: Argument, cwd: Path | None = None) -> None:
    """Run a program of this system, and stop if it fails."""
    subprocess.run(command, cwd=cwd, check=True)


def conda(folder: Path, *arguments: str) -> None:
    """Unpack conda-forge's Windows packages into a new folder."""
    shutil.rmtree(folder, ignore_errors=True)
    source = ("--channel", "conda-forge", "--override-channels", "--platform", "win-64")
    call("micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", folder, *source, *arguments)


def environment(**variables: str) -> dict[str, str]:
    """Wine drops Qt's variables: give those as WINEQT_*."""
    inherited = {name: os.environ[name] for name in ("PATH", "HOME", "DISPLAY") if name in os.environ}
    return inherited | _ENVIRONMENT | variables


def start(*command: Argument, cwd: Path | None = None, **variables: str) -> subprocess.Popen[bytes]:
    """Start a Windows program. Its output comes through pipes, as Wine takes a Unix file for an invalid handle."""
    pipe = subprocess.PIPE
    settings = environment(**variables)
    return subprocess.Popen(
        ["wine", *command], cwd=cwd, env=settings, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    )


def run(*command: Argument, cwd: Path | None = None, status: int = 0, **variables: str) -> str:
    """All that a Windows program prints. It must end with that status."""
    process = start(*command, cwd=cwd, **variables)
    printed = process.communicate()[0].decode(errors="replace")
    if process.returncode != status:
        raise RuntimeError(f"{command} ended with {process.returncode}:\n{printed}")
    return printed


def windows_path(path: Path) -> str:
    name = f"C:/{path.relative_to(DRIVE)}" if path.is_relative_to(DRIVE) else f"Z:{path}"
    return name.replace("/", "\\")


@contextmanager
def running() -> Iterator[None]:
    """Keep Wine's services up. Started by a program, they would hold its pipes open after it has ended."""
    _install_tools()
    if not (PREFIX / "ready").exists():
        _make_prefix()
    _quietly("wineserver", "--persistent")
    try:
        _quietly("wineboot")
        yield
    finally:
        _quietly("wineserver", "--kill")  # of this prefix alone


@contextmanager
def desktop() -> Iterator[None]:
    """Wine running on an X display of its own, with a window manager."""
    _install_tools()
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL)  # which ends with its display
        try:
            with running():
                yield
        finally:
            server.terminate()


def _quietly(*command: str) -> None:
    nothing = subprocess.DEVNULL
    subprocess.run(command, env=environment(), stdin=nothing, stdout=nothing, stderr=nothing)


def _install_tools() -> None:
    if not shutil.which("micromamba"):
        raise SystemExit("Install micromamba first: it fetches the Python for Windows.")
    packages = _DEBIAN_PACKAGES.split()
    if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode:
        as_root = ["sudo"] if os.geteuid() else []
        call(*as_root, "apt-get", "update", "-qq")
        call(*as_root, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def _make_prefix() -> None:
    """Wine 8 lacks parts of Windows 10. What stands in for them stays in the prefix, and is never shipped."""
    shutil.rmtree(PREFIX, ignore_errors=True)
    PREFIX.mkdir(parents=True)
    (PREFIX / "fonts.conf").write_text(f"<fontconfig><cachedir>{PREFIX}/font-cache</cachedir></fontconfig>")
    _quietly("wineboot", "--init")
    shutil.copy(_CHINESE_FONT, DRIVE / "windows" / "Fonts" / "msyh.ttc")  # for Microsoft YaHei
    for folder in list(PROFILE.iterdir()):
        if folder.is_symlink():  # to the home folder of whoever builds
            folder.unlink()
            folder.mkdir()
    _quietly("wine", "winecfg", "-v", "win10")
    _quietly("wineserver", "--wait")
    libraries = WORK / "system"
    conda(libraries, "--no-deps", f"icu={_ICU}", "ucrt")
    for name in (f"icuuc{_ICU}.dll", f"icudt{_ICU}.dll", "ucrtbase.dll"):
        _system_file(name).write_bytes((libraries / "Library" / "bin" / name).read_bytes())
    icu = (libraries / "Library" / "bin" / f"icuuc{_ICU}.dll").read_text(encoding="latin-1")
    converters = re.findall(rf"\0(ucnv_\w+)_{_ICU}(?=\0)", icu)  # Windows has them without the version
    _stand_in("icuuc", {name: f"icuuc{_ICU}.{name}_{_ICU}" for name in converters})
    _stand_in("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    _stand_in("mscms", dict.fromkeys(_COLOUR_FUNCTIONS, "nothing"))
    (PREFIX / "ready").touch()


def _system_file(name: str) -> Path:
    """Where a library goes. Wine's own is removed first, as it may be a link to the one that all prefixes share."""
    path = DRIVE / "windows" / "system32" / name
    path.unlink(missing_ok=True)
    return path


def _stand_in(library: str, exports: dict[str, str]) -> None:
    """Make a DLL whose functions are another's, or `nothing`, which returns 0."""
    source = WORK / "stand_in.c"
    source.write_text("long long nothing(void) { return 0; }\n")
    definitions = WORK / "stand_in.def"
    definitions.write_text("EXPORTS\n" + "".join(f"{name} = {target}\n" for name, target in exports.items()))
    call(COMPILER, "-shared", source, definitions, "-o", _system_file(f"{library}.dll"))
