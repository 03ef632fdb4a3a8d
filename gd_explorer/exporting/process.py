"""Making an export in a process of its own, which leaves the window free and gives Qt the main thread that it needs.

The request and the outcome are pickled in a private scratch folder. The process prints its progress, a percentage a
line.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from gd_explorer.base import i18n
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.exporting.delivery import ExportRequest, check_ahead, deliver, make, scratch_folder
from gd_explorer.exporting.subjects import ExportReport
from gd_explorer.plotting.qt import NO_DOCK_ICON

_REQUEST = "request.pickle"
_OUTCOME = "outcome.pickle"


class ExportCrashed(InputError):
    """The process ended with no outcome."""


def prepare(request: ExportRequest, folder: Path) -> list[str]:
    """Leave the request in the folder. Returns the command that makes it, to be run in `environment()`."""
    try:
        with (folder / _REQUEST).open("wb") as file:
            pickle.dump(request, file)
    except OSError as error:
        message = _("Cannot write {path}: {cause}.")
        raise InputError(message.format(path=folder, cause=error.strerror), path=folder) from None
    return [*command_for(__name__), str(folder), i18n.language()]


def command_for(module: str) -> list[str]:
    """The command that calls a module's `serve` with any further arguments."""
    # It first prepares itself as the command line does, and only then imports anything heavy.
    program = (
        "import sys; from gd_explorer.base.startup import trim_process; trim_process(); "
        f"from {module} import serve; serve(*sys.argv[1:])"
    )
    return [sys.executable, "-P", "-c", program]


def environment() -> dict[str, str]:
    package_home = str(Path(__file__).parents[2])  # a checkout need not be installed
    search_path = os.pathsep.join(filter(None, (package_home, os.environ.get("PYTHONPATH"))))
    return {**os.environ, **NO_DOCK_ICON, "PYTHONPATH": search_path, "PYTHONIOENCODING": "utf-8"}


def outcome_in(folder: Path) -> ExportReport:
    """What the finished process made. If it refused, its error is raised here."""
    try:
        outcome: ExportReport | InputError = pickle.loads((folder / _OUTCOME).read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError):
        raise ExportCrashed(_("The export stopped unexpectedly. No file was changed.")) from None
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def export_in_process(request: ExportRequest) -> ExportReport:
    """The same as `delivery.export`, for a thread that may not draw."""
    check_ahead(request)
    with scratch_folder() as name:
        folder = Path(name)
        subprocess.run(prepare(request, folder), env=environment(), stdout=subprocess.DEVNULL)
        return deliver(request, outcome_in(folder))


def serve(folder_name: str, language: str) -> None:
    """The process's own side."""
    folder = Path(folder_name)
    i18n.set_language(language)
    request: ExportRequest = pickle.loads((folder / _REQUEST).read_bytes())
    output = folder / "output"
    output.mkdir()
    outcome: ExportReport | InputError
    try:
        outcome = make(request, output, lambda fraction: print(round(100 * fraction), flush=True))
    except InputError as error:
        outcome = error.for_pickling()
    (folder / _OUTCOME).write_bytes(pickle.dumps(outcome))
