"""Learning rates that the app chooses. They keep well inside the range that a scene may hold."""

from gd_explorer.base.formatting import round_down

_LEAST = 1e-90
_MOST = 1e90


def is_usable_rate(rate: float) -> bool:
    return _LEAST < rate < _MOST


def tidy_rate(rate: float) -> float:
    """The rate brought into that range, and rounded down to one digit."""
    return round_down(min(max(rate, _LEAST), _MOST))
