"""Build the Windows installer and the portable zip into dist/, on Debian 12.

python run.py dev python packaging/make.py
"""

import os
import runpy
import shutil
import sys
from pathlib import Path

import licenses
import wine
from PIL import Image
from wine import COMPILER, ROOT, WORK, call

VERSION = runpy.run_path(str(ROOT / "gd_explorer" / "base" / "version.py"))["__version__"]
INSTALLER = ROOT / "dist" / f"gd-explorer-{VERSION}-setup.exe"
PORTABLE = ROOT / "dist" / f"gd-explorer-{VERSION}-portable.zip"
BUNDLE = WORK / "gd-explorer"
LIBRARY = "python313.dll"

_PYTHON = "3.13.15"
_MOST_BYTES = 100_000_000  # of the installer
_HERE = ROOT / "packaging"
_RUNTIME = BUNDLE / "runtime"
_SITE = _RUNTIME / "Lib" / "site-packages"
_ICON = WORK / "gd-explorer.ico"

# Patterns from the runtime's folder, and from site-packages. Windows 10 has its own C runtime.
_UNUSED_IN_PYTHON = """
    Library Scripts Tools bin conda-meta etc include lib libs share *.pdb LICENSE_PYTHON.txt
    api-ms-* ucrtbase.dll concrt140.dll vcamp140.dll vccorlib140.dll vcomp140.dll
    DLLs/*test* DLLs/_tkinter.pyd DLLs/xx* DLLs/*.ico
    Lib/test Lib/idlelib Lib/tkinter Lib/turtle* Lib/ensurepip Lib/pydoc_data **/__pycache__
"""
_UNUSED_IN_PACKAGES = """
    bin pip pip-* .lock *.dist-info/licenses *.dist-info/sboms *.dist-info/direct_url.json *.dist-info/RECORD
    **/tests **/include **/*.pyi **/*.lib **/*.pyx **/*.pxd **/*.h **/*.c **/*.cpp
    pyqtgraph/examples PIL/_avif* PIL/_imagingtk* lxml/includes lxml/isoschematron lxml/objectify*
    */concrt140.dll */vcamp140.dll */vccorlib140.dll */vcomp140.dll
    PySide6/*.exe PySide6/doc PySide6/glue PySide6/lib PySide6/metatypes PySide6/qml PySide6/resources PySide6/scripts
    PySide6/typesystems PySide6/opengl32sw.dll PySide6/pyside6qml*
"""
_QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")  # pyqtgraph imports the last three
_QT_EXTRAS = ("qwindows", "qoffscreen", "qsvg", "qsvgicon", "qico", "qgif", "qjpeg", "qwebp", "qtbase_zh_CN")


def main() -> None:
    with wine.running():
        shutil.rmtree(BUNDLE, ignore_errors=True)
        _say("Fetching Python and the locked packages")
        wine.conda(_RUNTIME, f"python={_PYTHON}")
        install(_SITE, "--only-binary", ":all:", "--requirements", ROOT / "requirements" / "app.txt")
        licenses.collect(_RUNTIME, BUNDLE / "licenses")
        os.environ["HATCH_BUILD_NO_HOOKS"] = "true"  # the hook would compile for this system
        install(_SITE, "--no-deps", "--refresh-package", "gd-explorer", ROOT)
        _draw_icon()
        _make_launcher(BUNDLE / "gd-explorer.exe", "runtime", "pythonw.exe", "-mwindows")
        _make_launcher(BUNDLE / "bin" / "gd-explorer.exe", "..\\\\runtime", "python.exe", "-mconsole")
        _trim()
        _say("Compiling")
        _compile()
    _say("Packing")
    _pack()
    for download in (INSTALLER, PORTABLE):
        _say(f"{download.relative_to(ROOT)}: {download.stat().st_size / 1e6:.1f} MB")
    if INSTALLER.stat().st_size > _MOST_BYTES:
        sys.exit(f"The installer is larger than {_MOST_BYTES // 10**6} MB.")


def install(site: Path, *what: str | Path) -> None:
    """Unpack packages for Windows."""
    target = ("--target", site, "--python-platform", "windows", "--python-version", _PYTHON)
    call(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--link-mode", "copy", *target, *what)


def _say(text: str) -> None:
    print(text, flush=True)


def _draw_icon() -> None:
    pictures = []
    for size in (256, 64, 48, 32, 24, 16):
        picture = WORK / f"icon-{size}.png"
        call("rsvg-convert", "--width", str(size), "--output", picture, ROOT / "resources/icons/gd-explorer.svg")
        pictures.append(Image.open(picture))
    pictures[0].save(_ICON, sizes=[picture.size for picture in pictures], append_images=pictures[1:])


def _make_launcher(target: Path, runtime: str, interpreter: str, subsystem: str) -> None:
    resources = WORK / "launcher.o"
    version = (f'-DVERSION=\\"{VERSION}\\"', f"-DVERSION_NUMBERS={VERSION.replace('.', ',')}")
    call("x86_64-w64-mingw32-windres", *version, "-I", _HERE, _HERE / "launcher.rc", resources, cwd=WORK)
    texts = {"RUNTIME": runtime, "INTERPRETER": interpreter, "LIBRARY": LIBRARY}
    options = [f'-D{name}=L"{text}"' for name, text in texts.items()]
    options += ["-Os", "-s", "-Wall", "-municode", subsystem, f"-I{_RUNTIME / 'include'}"]
    target.parent.mkdir(exist_ok=True)
    call(COMPILER, *options, _HERE / "launcher.c", resources, "-o", target)


def _trim() -> None:
    for pattern in ("lib*.dll", "ffi-*.dll", "sqlite3.dll"):  # conda would find them through the PATH
        for library in _RUNTIME.glob(f"Library/bin/{pattern}"):
            library.rename(_RUNTIME / "DLLs" / library.name)
    unused = [path for pattern in _UNUSED_IN_PYTHON.split() for path in _RUNTIME.glob(pattern)]
    unused += [path for pattern in _UNUSED_IN_PACKAGES.split() for path in _SITE.glob(pattern)]
    qt = _SITE / "PySide6"
    unused += [path for path in qt.glob("Qt*") if path.stem.removeprefix("Qt").removeprefix("6") not in _QT_MODULES]
    unused += [path for path in (*qt.glob("plugins/*/*"), *qt.glob("translations/*")) if path.stem not in _QT_EXTRAS]
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _compile() -> None:
    """Bytecode and numba's machine code, so that the first launch is like any other."""
    # With this file Python heeds no variable and no registry key, such as those of an Anaconda on the same computer.
    (_RUNTIME / LIBRARY).with_suffix("._pth").write_text(".\nDLLs\nLib\nimport site\n")
    shutil.copy(_HERE / "sitecustomize.py", _SITE)
    python = _RUNTIME / "python.exe"
    # Unchecked, because a zip rounds the times that Python would check by.
    wine.run(python, "-m", "compileall", "-qf", "--invalidation-mode", "unchecked-hash", "Lib", cwd=_RUNTIME)
    wine.run(python, "-m", "gd_explorer.engine.precompile")


def _pack() -> None:
    PORTABLE.parent.mkdir(exist_ok=True)
    PORTABLE.unlink(missing_ok=True)
    call("zip", "--quiet", "--recurse-paths", PORTABLE, BUNDLE.name, cwd=WORK)
    given = {"VERSION": VERSION, "LIBRARY": LIBRARY, "BUNDLE": BUNDLE, "ICON": _ICON, "OUTPUT": INSTALLER}
    definitions = [f"-D{name}={value}" for name, value in given.items()]
    call("makensis", "-V2", "-INPUTCHARSET", "UTF8", *definitions, _HERE / "installer.nsi")


if __name__ == "__main__":
    main()
