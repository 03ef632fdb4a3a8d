"""Text lined up with spaces, in which cells may hold spaces themselves or be empty."""

import io
import re
from itertools import pairwise

from gd_explorer.base.progress import Progress
from gd_explorer.files.tables.layout.head import is_comment
from gd_explorer.files.tables.layout.text import Text, head_of
from gd_explorer.files.tables.values.forms import is_value


def cut_at_gaps(text: Text, progress: Progress) -> bytearray | None:
    """The text with tabs at the gaps that run down all its rows. None if splitting at every blank does as well."""
    head = head_of(text).decode(errors="replace").expandtabs().split("\n")
    lines = [line for line in head if re.search(r"\w", line) and not is_comment(line.split())]
    # Titles and notes have single spaces only, and would close the gaps.
    padded = [index for index, line in enumerate(lines) if "  " in line.rstrip()]
    if 2 * len(padded) < len(lines) or len(padded) < 2:
        return None
    for first in sorted({max(padded[0] - 1, 0), *padded[:2]}):
        block = lines[first : padded[-1] + 1]
        if len({len(line.split()) for line in block}) == 1 and first <= padded[0]:
            return None
        widths = {len(_cells(line, [])) for line in block}
        even = len(widths) == 1 and widths != {1}
        cuts = [] if even else _cuts(block)
        if (cuts or even) and not any(_is_crowded(cell) for line in block[1:] for cell in _cells(line, cuts)):
            break
    else:
        return None
    result = bytearray()
    source = io.BytesIO(text)
    for number, raw in enumerate(source):
        line = raw.decode(errors="replace").removesuffix("\n").expandtabs()
        result += "\t".join(_cells(line, cuts)).encode() + b"\n"
        if number % 5_000 == 0:
            progress(source.tell() / len(text))
    return result


def _cuts(lines: list[str]) -> list[int]:
    """Where the columns begin, but for the first."""
    inked = {at for line in lines for word in re.finditer(r"\S+", line) for at in range(*word.span())}
    starts = sorted(at for at in inked if at - 1 not in inked)
    top, *below = lines
    headed = not any(is_value(word) for word in top.split())
    cuts: list[int] = []
    for start, end in pairwise([*starts[1:], max(inked) + 1]):
        left = cuts[-1] if cuts else 0
        narrow = start - 2 in inked
        lone_word = not all(any(line[a:b].strip() for line in below) for a, b in ((left, start), (start, end)))
        if not (headed and narrow and (lone_word or not top[start:end].strip())):  # else one name, or one text
            cuts.append(start - 1)
    return cuts


def _is_crowded(cell: str) -> bool:
    """Whether the cell holds several numbers, and so should have been cut."""
    words = cell.split()
    return not is_value(cell) and sum(is_value(word) for word in words) > len(words) / 2


def _cells(line: str, cuts: list[int]) -> list[str]:
    """The line's cells. Without `cuts`, two or more spaces separate them."""
    if is_comment(line.split()):
        return [line.strip()]
    if not cuts:
        return re.split(" {2,}", line.strip())
    if any(line[cut : cut + 1].strip() for cut in cuts):  # a cell is wider than its column, or this is a note
        words = line.split()
        return words if len(words) == len(cuts) + 1 and is_value(words[-1]) else [line.strip()]
    return [line[start:end].strip() for start, end in pairwise([0, *cuts, len(line)])]
