"""Sentences that account for the lines of a table that gave no point. Each is empty if there are no such lines."""

from collections.abc import Sequence

import numpy as np

from gd_explorer.base.i18n import _, ngettext


def spans_of(lines: Sequence[int]) -> str:
    """The first ten runs of these lines, such as “3–5, 9”."""
    runs = np.array(lines)
    breaks = np.flatnonzero(np.diff(runs) > 1)
    ends = zip(runs[np.append(0, breaks + 1)][:10], runs[np.append(breaks, -1)], strict=False)
    spans = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in ends)
    return f"{spans}, …" if len(breaks) >= 10 else spans


def group_sentence(conditions: Sequence[str], count: int, total: int) -> str:
    message = _("Only the rows with {conditions} are used: {count:,} of {total:,}.")
    return message.format(conditions=", ".join(conditions), count=count, total=total) if conditions else ""


def left_out_sentence(lines: Sequence[int], total: int) -> str:
    message = ngettext(
        "{count:,} of {total:,} rows was left out: line {lines}.",
        "{count:,} of {total:,} rows were left out: lines {lines}.",
        len(lines),
    )
    return message.format(count=len(lines), total=total, lines=spans_of(lines)) if lines else ""


def skipped_sentence(lines: Sequence[int]) -> str:
    message = ngettext(
        "{count:,} line was taken for a title, heading or comment: line {lines}.",
        "{count:,} lines were taken for titles, headings or comments: lines {lines}.",
        len(lines),
    )
    return message.format(count=len(lines), lines=spans_of(lines)) if lines else ""


def continued_sentence(lines: Sequence[int]) -> str:
    message = ngettext(
        "{count:,} line continues a quoted cell from above: line {lines}.",
        "{count:,} lines continue quoted cells from above: lines {lines}.",
        len(lines),
    )
    return message.format(count=len(lines), lines=spans_of(lines)) if lines else ""
