"""What runs are called."""

from functools import lru_cache

from msgspec.structs import replace

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _, language
from gd_explorer.rules.optimizers import OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULES
from gd_explorer.scene.change_words import changes_in_words, listed
from gd_explorer.scene.notation import USUAL, Symbols
from gd_explorer.scene.schema import SCALINGS, Run, Start
from gd_explorer.scene.setting_words import batch_words, rate_words

_MOST_NAMED = 2  # changes
_ANY_START = Start()


def run_names(runs: tuple[Run, ...], symbols: Symbols = USUAL) -> tuple[str, ...]:
    """Each run's own name, or else the settings that set it apart from the others, and its rate."""
    return _names(tuple(replace(run, start=_ANY_START) for run in runs), symbols, language())


@lru_cache(2)  # a start is in no name, so they last while it is dragged
def _names(runs: tuple[Run, ...], symbols: Symbols, _language: str) -> tuple[str, ...]:
    traits = [_traits(run) for run in runs]
    names = [run.name or _automatic_name(run, own, traits, symbols) for run, own in zip(runs, traits, strict=True)]
    numbered = []
    for position, (run, name) in enumerate(zip(runs, names, strict=True), 1):
        is_ambiguous = names.count(name) > 1 and not run.name
        numbered.append(f"{name} ({position})" if is_ambiguous else name)
    return tuple(numbered)


def split_rate(run: Run, name: str, symbols: Symbols) -> tuple[str, str]:
    """A run's name without its rate, and its rate. One that changes on the way, or has no rate, keeps its name."""
    if run.later or not run.has_rate:
        return name, ""
    rate = f"{symbols.rate} = {number(run.learning_rate)}"
    before, _rate, after = name.partition(rate)
    return (before.rstrip(", ，") + after).strip(", ，"), rate


def _automatic_name(run: Run, own: tuple[str, ...], of_all: list[tuple[str, ...]], symbols: Symbols) -> str:
    if run.path is not None:
        return rule_title(run)
    name = listed(_telling_traits(run, own, of_all, symbols))
    changes = changes_in_words(run, symbols)
    if not changes:
        return name
    course = [words for _step, words in changes]
    if len(course) > _MOST_NAMED:
        course = ["…", course[-1]]
    return _("{course} at step {step:,}").format(course=" → ".join([name, *course]), step=changes[-1][0])


def rule_title(run: Run) -> str:
    """What makes the run's first step."""
    return _(OPTIMIZERS[run.optimizer].title) if run.path is None else _("Your path")


def _traits(run: Run) -> tuple[str, ...]:
    return (
        rule_title(run),
        _(SCALINGS[run.scaling]) if run.scaling != "none" else _("Raw"),
        *batch_words(run).values(),
        _(SCHEDULES[run.schedule].title),
    )


def _telling_traits(run: Run, own: tuple[str, ...], of_all: list[tuple[str, ...]], symbols: Symbols) -> list[str]:
    """Each trait that tells the run from one that the earlier traits did not."""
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
    return [*telling, rate_words(run, symbols)]  # a comparison never leaves a rate unsaid
