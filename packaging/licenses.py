"""The folder of licences that goes with the Windows download."""

import json
import shutil
from email import message_from_string
from pathlib import Path

from wine import ROOT, WORK, call

# Libraries and fonts that come inside wheels without their licences, and the Debian package that has each one's.
_FROM_DEBIAN = {
    "Qt": "libqt6core6",
    "Qt-SVG": "libqt6svg6",
    "FFmpeg": "libavcodec59",
    "x264": "libx264-164",
    "x265": "libx265-199",
    "SVT-AV1": "libsvtav1enc1",
    "dav1d": "libdav1d6",
    "LAME": "libmp3lame0",
    "Opus": "libopus0",
    "libvpx": "libvpx7",
    "libwebp": "libwebp7",
    "libvpl": "libvpl2",
    "GCC-runtime": "gcc-mingw-w64-base",
    "MinGW-w64": "mingw-w64-common",
    "NSIS": "nsis",
    "DejaVu": "fonts-dejavu-core",
    "STIX": "fonts-stix",
}
_COMMON = ("GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3", "Apache-2.0")  # which Debian's notices only refer to
_NOT_SHIPPED = ("pip", "tk", "ucrt", "tzdata", "ca-certificates", "vcomp14")


def collect(runtime: Path, folder: Path) -> None:
    """Copy the licence of everything in the runtime, which must not be trimmed yet."""
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "gd-explorer.txt")
    listed = [*_of_conda(runtime, folder), *_of_wheels(runtime / "Lib" / "site-packages", folder)]
    _of_debian(folder)
    for name in _COMMON:
        shutil.copy(Path("/usr/share/common-licenses", name), folder / f"{name}.txt")
    notice = (ROOT / "packaging" / "notice.txt").read_text(encoding="utf-8")
    (folder / "README.txt").write_text(notice.format(packages="\n".join(listed)), encoding="utf-8", newline="\r\n")


def _of_conda(runtime: Path, folder: Path) -> list[str]:
    listed = []
    for record in sorted(runtime.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if package["name"] not in _NOT_SHIPPED and texts.exists():
            shutil.copytree(texts, folder / package["name"], ignore=shutil.ignore_patterns("*.DOCX", "*.RTF"))
            listed.append(f"  {package['name']} {package['version']}")
    return listed


def _of_wheels(site: Path, folder: Path) -> list[str]:
    listed = []
    for record in sorted(site.glob("*.dist-info")):
        package = message_from_string((record / "METADATA").read_text(encoding="utf-8"))
        if package["Name"] in _NOT_SHIPPED:
            continue
        listed.append(f"  {package['Name']} {package['Version']}")
        texts = [path for path in (*record.glob("LICENSE*"), *record.glob("licenses/**/*")) if path.is_file()]
        if texts:  # in one file, since numpy's lie deeper than a path on Windows may reach
            parts = [f"{path.relative_to(record)}\n\n".encode() + path.read_bytes() for path in sorted(texts)]
            (folder / f"{package['Name']}.txt").write_bytes(b"\n\n".join(parts))
    return listed


def _of_debian(folder: Path) -> None:
    downloads = WORK / "debian"
    shutil.rmtree(downloads, ignore_errors=True)
    downloads.mkdir()
    call("apt-get", "download", "-qq", *_FROM_DEBIAN.values(), cwd=downloads)
    for archive in list(downloads.glob("*.deb")):
        call("dpkg-deb", "--extract", archive, downloads)
    for name, package in _FROM_DEBIAN.items():
        shutil.copy(downloads / "usr" / "share" / "doc" / package / "copyright", folder / f"{name}.txt")
