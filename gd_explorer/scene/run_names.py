"""What runs are called."""

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.notation import USUAL, Symbols
from gd_explorer.scene.schema import SCALINGS, Run


def run_names(runs: tuple[Run, ...], symbols: Symbols = USUAL) -> tuple[str, ...]:
    """Each run's own name, or else the settings that set it apart from the others, and its rate."""
    traits = [_traits(run) for run in runs]
    names = [run.name or _listed(_telling_traits(run, traits, symbols)) for run in runs]
    numbered = []
    for position, (run, name) in enumerate(zip(runs, names, strict=True), 1):
        is_ambiguous = names.count(name) > 1 and not run.name
        numbered.append(f"{name} ({position})" if is_ambiguous else name)
    return tuple(numbered)


def _traits(run: Run) -> tuple[str, ...]:
    return (
        _(OPTIMIZERS[run.optimizer].title),
        _(SCALINGS[run.scaling]) if run.scaling != "none" else _("Raw"),
        _("Batch of {size}").format(size=run.batch_size) if run.batch_size else _("Full batch"),
        _("Shuffled") if run.shuffle else _("Rows in order"),
        _(SCHEDULES[run.schedule].title),
    )


def _telling_traits(run: Run, of_all: list[tuple[str, ...]], symbols: Symbols) -> list[str]:
    """Each trait that tells the run from one that the earlier traits did not."""
    own = _traits(run)
    rivals = of_all
    telling = []
    for place, trait in enumerate(own):
        alike = [rival for rival in rivals if rival[place] == trait]
        if len(alike) < len(rivals):
            telling.append(trait)
        rivals = alike
    if len(of_all) == 1:
        return [own[0]]
    if not run.has_rate:
        return telling or [own[0]]
    return [*telling, f"{symbols.rate} = {number(run.learning_rate)}"]  # a comparison never leaves a rate unsaid


def _listed(traits: list[str]) -> str:
    name = traits[0]
    for trait in traits[1:]:
        name = _("{name}, {trait}").format(name=name, trait=trait)
    return name
