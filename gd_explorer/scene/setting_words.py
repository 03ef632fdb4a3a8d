"""A run's settings as short phrases, from which names, captions and the labels of changes are made."""

from gd_explorer.base.formatting import number
from gd_explorer.base.i18n import _
from gd_explorer.rules.losses import LOSS_SETTINGS
from gd_explorer.rules.optimizers import OPTIMIZER_SETTINGS, OPTIMIZERS
from gd_explorer.rules.schedules import SCHEDULE_SETTINGS, SCHEDULES
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import Run

_SETTINGS = OPTIMIZER_SETTINGS | SCHEDULE_SETTINGS | LOSS_SETTINGS


def setting_words(run: Run, symbols: Symbols) -> dict[str, str]:
    """A phrase for each key that can change along a run. A rule that finds its own rate has none about the rate."""
    words = {"optimizer": _(OPTIMIZERS[run.optimizer].title)}
    if run.has_rate:
        words |= {
            "learning_rate": rate_words(run, symbols),
            "schedule": _("Schedule: {schedule}").format(schedule=_(SCHEDULES[run.schedule].title)),
            "warmup": _("Warm-up: {steps:,}").format(steps=run.warmup),
            "intercept_rate_factor": _("Intercept's rate ×{factor}").format(factor=number(run.intercept_rate_factor)),
        }
    return words | equations(run.settings) | batch_words(run) | {"seed": _("Seed {seed}").format(seed=run.seed)}


def rate_words(run: Run, symbols: Symbols) -> str:
    return f"{symbols.rate} = {number(run.learning_rate)}"


def batch_words(run: Run) -> dict[str, str]:
    return {
        "batch_size": _("Batch of {size}").format(size=run.batch_size) if run.batch_size else _("Full batch"),
        "shuffle": _("Shuffled") if run.shuffle else _("Rows in order"),
    }


def equations(settings: dict[str, float]) -> dict[str, str]:
    """Each of a rule's own settings, such as "β = 0.9", by its key."""
    return {key: f"{_SETTINGS[key].symbol.text} = {number(value)}" for key, value in settings.items()}
