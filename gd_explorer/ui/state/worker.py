"""Work off the window's thread, where the newest job wins."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from gd_explorer.base.errors import InputError
from gd_explorer.base.i18n import _
from gd_explorer.base.progress import Cancelled, Progress

T = TypeVar("T")
Job = Callable[[Progress], T]
Then = Callable[[], object]  # what follows once a job is done, or a question answered
Failed = Callable[[InputError], object]


def nothing() -> None:
    """The `Then` of work that nothing follows."""


@dataclass(eq=False)
class _Ticket:
    done: Callable[[Any], object]
    failed: Failed
    percent: int = 0
    cancelled: bool = False


class _Courier(QObject):
    """Carries calls to the window's thread. It outlives every worker, so no thread signals a deleted object."""

    sent = Signal(object, object)  # a worker, and what to call unless it has been deleted

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()
        self._running = 0
        self.idle_threads: list[ThreadPoolExecutor] = []
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, worker: QObject, call: Then) -> None:
        self.resume_collection()
        if isValid(worker):
            call()

    def lend_thread(self) -> ThreadPoolExecutor:
        """The one that worked last, if any is idle. A new thread is slow at first, as all its memory is new."""
        return self.idle_threads.pop() if self.idle_threads else ThreadPoolExecutor(1)

    def run(self, job: Job[T], progress: Progress) -> T:
        """A collection on a job's thread could destroy widgets there, which aborts. So none runs while jobs do."""
        with self._lock:
            self._running += 1
            gc.disable()
        try:
            progress(0.0)
            return job(progress)
        finally:
            with self._lock:
                self._running -= 1

    def resume_collection(self) -> None:
        with self._lock:
            if not self._running:
                gc.enable()


@cache
def _courier() -> _Courier:
    return _Courier()


class Worker(QObject):
    """Callbacks come on the window's thread: at once when the job is quick, so that a drag is never a frame behind."""

    progressed = Signal(float)  # while a job takes long
    settled = Signal()  # a long job is over, one way or another

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread: ThreadPoolExecutor | None = None  # kept until its last job is over, so that jobs never overlap
        self._ticket: _Ticket | None = None  # of the job whose result is still wanted
        self._future: Future[Any] | None = None  # of the last job, wanted or not
        self._is_slow = False

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def submit(self, job: Job[T], done: Callable[[T], object], failed: Failed, patience: float = 0.03) -> None:
        """`failed` gets an InputError. Any other error is raised on the window's thread."""
        self.cancel()
        courier = _courier()
        self._ticket = ticket = _Ticket(done, failed)
        gc.disable()
        self._thread = self._thread or courier.lend_thread()
        self._future = future = self._thread.submit(courier.run, job, partial(self._report, ticket))
        if wait([future], patience).done:
            self._collect()
        else:
            self._is_slow = True
            future.add_done_callback(lambda _future: courier.sent.emit(self, self._collect))
            self._announce(ticket)

    def submit_quietly(self, job: Job[object]) -> None:
        """Submit work whose result nobody waits for, and whose InputError nobody needs to hear of."""
        self.submit(job, lambda result: None, lambda error: None, patience=0)

    def post(self, call: Then) -> None:
        """Have something called on the window's thread. This is for a job to use."""
        _courier().sent.emit(self, call)

    def cancel(self) -> None:
        if self._ticket:
            self._ticket.cancelled = True
            self._ticket = None

    def finish(self) -> None:
        """Wait for the job in hand, and for any that its callback submits."""
        while self._ticket and self._future:
            wait([self._future])
            self._collect()

    def stop(self) -> None:
        """Cancel, and wait until the thread has noticed."""
        self.cancel()
        if self._future:
            wait([self._future])
            self._collect()

    def _report(self, ticket: _Ticket, fraction: float) -> None:
        """The job's `Progress`, which runs on the job's thread."""
        if ticket.cancelled:
            raise Cancelled
        percent = int(100 * fraction)
        if percent != ticket.percent:
            ticket.percent = percent
            if self._is_slow:
                self.post(partial(self._announce, ticket))

    def _announce(self, ticket: _Ticket) -> None:
        if ticket is self._ticket:
            self.progressed.emit(ticket.percent / 100)

    def _collect(self) -> None:
        ticket = self._ticket
        future = self._future
        if not future or not future.done():
            return
        _courier().resume_collection()
        assert self._thread
        _courier().idle_threads.append(self._thread)
        self._thread = None
        self._ticket = None
        self._future = None
        if self._is_slow:
            self._is_slow = False
            self.settled.emit()
        if not ticket:
            return
        match future.exception():
            case InputError() as error:
                ticket.failed(error)
            case MemoryError():
                ticket.failed(InputError(_("There is not enough memory for this.")))
            case _:
                ticket.done(future.result())
