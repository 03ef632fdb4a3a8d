"""Work off the window's thread, where the newest job wins."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Cancelled, Progress

Job = Callable[[Progress], Any]
Then = Callable[[], object]  # what follows once a job is done, or a question answered


@dataclass
class _Ticket:
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    fraction: float = 0.0
    cancelled: bool = False

    def progress(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction


class _NoCollection:
    """A collection on a worker's thread could destroy widgets there, which aborts. So none runs while jobs do."""

    def __init__(self) -> None:
        self._lock, self._jobs = threading.Lock(), 0

    def run(self, job: Job, progress: Progress) -> Any:
        with self._lock:
            self._jobs += 1
            gc.disable()
        try:
            progress(0.0)
            return job(progress)
        finally:
            with self._lock:
                self._jobs -= 1

    def resume(self) -> None:
        with self._lock:
            if not self._jobs:
                gc.enable()


_collection = _NoCollection()


class Worker(QObject):
    """Callbacks come on the window's thread: at once when the job is quick, so that a drag is never a frame behind."""

    progressed = Signal(float)  # while a job takes long
    settled = Signal()  # a long job is over, one way or another

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1)
        self._current: tuple[_Ticket, Future[Any]] | None = None
        self._last: Future[Any] | None = None
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def submit(
        self, job: Job, done: Callable[[Any], object], failed: Callable[[str], object], patience: float = 0.03
    ) -> None:
        """`failed` gets the message of an InputError. Any other error is raised on the window's thread."""
        self.cancel()
        ticket = _Ticket(done, failed)
        gc.disable()
        self._last = self._pool.submit(_collection.run, job, ticket.progress)
        self._current = ticket, self._last
        wait([self._last], patience)
        self._poll()

    def submit_quietly(self, job: Job) -> None:
        """For work whose result nobody waits for, and whose InputError nobody needs to hear of."""
        self.submit(job, lambda result: None, lambda message: None, patience=0)

    def cancel(self) -> None:
        if self._current:
            self._current[0].cancelled, self._current = True, None

    def finish(self) -> None:
        """Wait for the job in hand."""
        while self._current:
            wait([self._current[1]])
            self._poll()

    def stop(self) -> None:
        self.cancel()
        if self._last:
            wait([self._last])
        self._poll()

    def _poll(self) -> None:
        if self._last and not self._last.done():
            self._timer.start()
            if self._current:
                self.progressed.emit(self._current[0].fraction)
            return
        _collection.resume()
        current, self._current, self._last = self._current, None, None
        if self._timer.isActive():
            self._timer.stop()
            self.settled.emit()
        if current:
            ticket, future = current
            match future.exception():
                case InputError() as error:
                    ticket.failed(str(error))
                case MemoryError():
                    ticket.failed(_("There is not enough memory for this."))
                case _:
                    ticket.done(future.result())
