"""Drawing for a notebook, in one process that stays for the next cell.

So the kernel loads no Qt: any thread may ask, another Qt may be loaded already, and a crash costs no variables.
Requests and outcomes are pickled over the process's pipes. It ends when they close, as they do when the kernel ends.
"""

import atexit
import base64
import html
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

from gd_explorer.base import i18n
from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.engine.solution import Solution
from gd_explorer.exporting.options import ExportOptions
from gd_explorer.exporting.process import ExportCrashed, command_for, environment
from gd_explorer.exporting.scripting import player_html
from gd_explorer.plotting.qt import start_qt

_PICTURE = ExportOptions(size="1100x620")


@dataclass(frozen=True)
class CellOutput:
    player: str  # HTML
    png: str  # in base64


class _DrawingProcess:
    """The notebook's end of the pipes."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()

    def draw(self, solution: Solution) -> CellOutput:
        request = pickle.dumps((solution, i18n.language()))
        with self._lock:
            try:
                outcome = self._answer_to(request)
            except (OSError, EOFError, pickle.UnpicklingError):
                self.end()
                message = _("Drawing stopped unexpectedly. The kernel's log may say why.")
                raise ExportCrashed(message) from None
            except KeyboardInterrupt:  # or the next cell would get this one's picture
                self.end()
                raise
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _answer_to(self, request: bytes) -> CellOutput | InputError:
        if self._process is None or self._process.poll() is not None:
            self.end()
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command_for(__name__), stdin=pipe, stdout=pipe, env=environment())
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        outcome: CellOutput | InputError = pickle.load(self._process.stdout)
        return outcome

    def end(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:  # which closes the pipes and waits
                self._process = None


_drawing = _DrawingProcess()
atexit.register(_drawing.end)


def drawn(solution: Solution) -> CellOutput:
    """A solution's player and picture. Raises InputError if they cannot be made, as where Qt lacks a library."""
    return _drawing.draw(solution)


def serve() -> None:
    """The process's own side."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing which a library prints gets among them
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):  # interrupting a kernel reaches its children too
        while True:
            solution, language = pickle.load(sys.stdin.buffer)
            i18n.set_language(language)
            outcome: CellOutput | InputError
            try:
                outcome = _output_of(solution)
            except InputError as error:
                outcome = error.for_pickling()
            pickle.dump(outcome, answers)
            answers.flush()


def _output_of(solution: Solution) -> CellOutput:
    start_qt(window=False)  # before Qt is imported, because it explains a missing system library
    from gd_explorer.exporting.formats.stills import png_bytes
    from gd_explorer.exporting.frames import frames_of
    from gd_explorer.exporting.picture import Look, Picture

    [frame] = frames_of(solution, _PICTURE)
    picture = Picture(frame, Look.of(_PICTURE))
    png = base64.b64encode(png_bytes(picture.image())).decode()
    # A notebook that is not trusted still prefers the HTML, and only strips its scripts.
    still = f'<img src="data:image/png;base64,{png}" alt="{html.escape(picture.alt_text)}" style="max-width: 100%">'
    return CellOutput(player_html(solution, still), png)
