"""The names of the columns of the data that come with the app. A scene holds them in English."""

from gd_explorer.base.i18n import N_, _

POWER_BEFORE = N_("combat power before evolving")
POWER_AFTER = N_("combat power after evolving")
HOUSE_SIZE = N_("size (1,000 sq ft)")
HOUSE_PRICE = N_("price ($1,000)")
TUMOR_SIZE = N_("tumor size (cm)")
MALIGNANT = N_("malignant")
FIRST_EXAM = N_("mark in exam 1")
SECOND_EXAM = N_("mark in exam 2")
ADMITTED = N_("admitted")
_NAMES = (POWER_BEFORE, POWER_AFTER, HOUSE_SIZE, HOUSE_PRICE, TUMOR_SIZE, MALIGNANT, FIRST_EXAM, SECOND_EXAM, ADMITTED)


def shown_name(column: str) -> str:
    """One of these names in the current language. Any other is the user's, and stays as it was typed."""
    return _(column) if column in _NAMES else column
