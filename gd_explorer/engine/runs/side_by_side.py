"""Several runs walked at once: the caller takes them from the first, and the other cores from the last."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from threading import Event

from gd_explorer.base.cores import OtherCores
from gd_explorer.base.progress import Cancelled, Onlooker, Progress, part_of
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import descend
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.walker import kernel_of, work_per_step
from gd_explorer.scene.schema import Run

_WORTH_A_THREAD = 500_000  # multiplications of all runs together: about half a millisecond
_LOOK_EVERY = 0.02  # seconds


def descend_all(
    objective: Objective,
    specs: Sequence[Run],
    progress: Progress,
    onlooker: Onlooker[Trajectory],
    done: Callable[[Run, Trajectory], None],
) -> None:
    """Walk each run, and tell `done` of it, in order. Every callback is called on the caller's thread."""
    if len(specs) < 2 or sum(spec.max_steps * work_per_step(objective, spec) for spec in specs) < _WORTH_A_THREAD:
        for index, spec in enumerate(specs):
            done(spec, descend(objective, spec, part_of(progress, index, len(specs)), onlooker))
        return
    abandoned = Event()
    with OtherCores() as cores:
        try:
            offers = [_Offer(cores, objective, spec, abandoned) for spec in reversed(specs)]
            for index, offer in enumerate(reversed(offers)):
                done(offer.spec, offer.take(part_of(progress, index, len(specs)), onlooker))
        finally:
            abandoned.set()


class _Offer:
    """A run that another thread may walk, unless the caller comes to it first."""

    def __init__(self, cores: OtherCores, objective: Objective, spec: Run, abandoned: Event) -> None:
        self.spec = spec
        self._objective = objective
        self._abandoned = abandoned
        self._share = 0.0
        self._so_far: Callable[[], Trajectory] | None = None
        kernel_of(objective, spec)  # made here, so that no two threads compile the same code
        self._future = cores.offer(descend, objective, spec, self._note_share, self._note_part)

    def take(self, progress: Progress, onlooker: Onlooker[Trajectory]) -> Trajectory:
        if self._future.cancel():
            return descend(self._objective, self.spec, progress, onlooker)
        while not wait([self._future], _LOOK_EVERY).done:
            progress(self._share)
            if self._so_far:
                onlooker(self._so_far)
        return self._future.result()

    def _note_share(self, share: float) -> None:
        if self._abandoned.is_set():
            raise Cancelled
        self._share = share

    def _note_part(self, so_far: Callable[[], Trajectory]) -> None:
        self._so_far = so_far
