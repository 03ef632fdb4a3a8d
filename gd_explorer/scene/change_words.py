"""What a run's later changes are called, on its path and in its name."""

from itertools import pairwise

from gd_explorer.base.i18n import _
from gd_explorer.scene.notation import Symbols
from gd_explorer.scene.schema import Run
from gd_explorer.scene.setting_words import setting_words
from gd_explorer.scene.stretches import change_between, given_in, stretches_of


def changes_in_words(run: Run, symbols: Symbols) -> list[tuple[int, str]]:
    """The step of each change, and what is new from there on."""
    return [
        (step, listed(_differences(before, after, symbols) or [_("same settings")]))
        for (_step, before), (step, after) in pairwise(stretches_of(run))
    ]


def change_label(step: int, words: str) -> str:
    return _("From step {step:,}: {change}").format(step=step, change=words)


def from_last_change(label: str, run: Run) -> str:
    """A setting's label. For a branched run it says from which step the setting holds."""
    step = stretches_of(run)[-1][0]
    return _("{label} from step {step:,}").format(label=label, step=step) if step else label


def listed(parts: list[str]) -> str:
    text = parts[0]
    for part in parts[1:]:
        text = _("{name}, {trait}").format(name=text, trait=part)
    return text


def _differences(before: Run, after: Run, symbols: Symbols) -> list[str]:
    changed = given_in(change_between(before, after, 0))
    return [text for key, text in setting_words(after, symbols).items() if key in changed]
