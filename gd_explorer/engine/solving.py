"""From a scene to its solution, doing again only what an edit has outdated."""

from collections.abc import Callable

from msgspec.structs import replace

from gd_explorer.base.progress import Onlooker, Progress, unseen, unwatched
from gd_explorer.engine.dataset import Dataset, dataset_of
from gd_explorer.engine.objectives.choosing import regression_of
from gd_explorer.engine.objectives.formulas.formula_objective import objective_on as objective_on
from gd_explorer.engine.objectives.objective import Objective
from gd_explorer.engine.runs.descent import at_its_start
from gd_explorer.engine.runs.side_by_side import descend_all
from gd_explorer.engine.runs.trajectory import Trajectory
from gd_explorer.engine.runs.work_limits import allowed_steps, check_row_work, check_work
from gd_explorer.engine.solution import Solution
from gd_explorer.engine.solved_run import SolvedRun
from gd_explorer.scene.schema import File, Landscape, Run, Scene

TableReader = Callable[[File, Progress], Dataset]


def solve(
    scene: Scene,
    previous: Solution | None = None,
    progress: Progress = unwatched,
    read_table: TableReader | None = None,
    onlooker: Onlooker[Solution] = unseen,
) -> Solution:
    """Solve a checked scene, reusing whatever `previous` has that is still right."""
    objective = _objective(scene, previous, progress, read_table)
    check_work(objective, scene.runs)
    known = {run.plan: run for run in previous.runs} if previous and previous.objective is objective else {}
    specs = [_essence(spec) for spec in scene.runs]
    starts: dict[Run, SolvedRun] = {}

    def with_growing(growing: Trajectory) -> Solution:
        begun = {**starts, **known, growing.plan: SolvedRun.of(growing, 0)}
        for spec in specs:
            if spec not in begun:
                begun[spec] = starts[spec] = SolvedRun.of(at_its_start(objective, spec), 0)
        return Solution(scene, objective, tuple(begun[spec] for spec in specs))

    def show(so_far: Callable[[], Trajectory]) -> None:
        onlooker(lambda: with_growing(so_far()))

    allowed = dict(zip(specs, allowed_steps(objective, specs), strict=True))

    def keep(spec: Run, walked: Trajectory) -> None:
        known[spec] = SolvedRun.of(walked, allowed[spec])

    for spec in allowed.keys() & known.keys():
        if known[spec].steps_allowed != allowed[spec]:
            keep(spec, known[spec])
    descend_all(objective, [spec for spec in allowed if spec not in known], progress, show, keep)
    return Solution(scene, objective, tuple(known[spec] for spec in specs))


def _objective(
    scene: Scene, previous: Solution | None, progress: Progress, read_table: TableReader | None
) -> Objective:
    if previous and previous.scene.data is not scene.data and previous.scene.data != scene.data:
        previous = None
    known = previous.regression if previous else None
    match scene.data:
        case Landscape():
            return previous.objective if previous else objective_on(scene.data)
        case _ if known:
            dataset = known.dataset
        case File():
            assert read_table, "a scene that points to a table is solved through files.sources"
            dataset = read_table(scene.data, progress)
        case _:
            dataset = dataset_of(scene.data)
    check_row_work(scene, dataset)
    if known and known.model == scene.model:
        return known
    return regression_of(dataset, scene.model, progress, known)


def _essence(run: Run) -> Run:
    """The run without what cannot change its path."""
    return replace(run, name="", hidden=False)
