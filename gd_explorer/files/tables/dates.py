"""The ways to write a date, which is read as seconds since 1970. A shape is a cell with every digit turned into 9."""

import re

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.files.tables.cells import Cells, Indices
from gd_explorer.files.tables.numbers import Reader

DAY = 86_400
DOTTED = "dotted"  # written with points
SHORT = "short"  # with a year of two digits

# English, German, French and Spanish. Any start of three letters or more will do.
_MONTH_NAMES = (
    "january januar jänner janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY_OF_MONTH = r"(?P<d>99?)(?:st|nd|rd|th|\.)?"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>99?):(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9{1,9}))?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<zone>[-+])(?P<zone_hour>99):?(?P<zone_minute>99)?)?)?"
)
_DATES = [
    (order, re.compile(_WEEKDAY + pattern + _TIME))
    for order, pattern in (
        ("", r"(?P<y>9999)(?P<mark>[-/.]) ?(?P<m>99?)(?P=mark) ?(?P<d>99?)"),
        ("", r"(?P<y>9999)[-/m](?P<m>99)"),
        ("", r"(?P<m>99?)/(?P<y>9999)"),
        ("", r"(?P<y>9999) ?[年년] ?(?P<m>99?) ?[月월](?: ?(?P<d>99?) ?[日일])?"),
        ("", r"(?P<y>9999)[- ]?q(?P<quarter>9)"),
        ("", r"q(?P<quarter>9)[- ](?P<y>9999)"),
        ("", rf"{_DAY_OF_MONTH}[-/ ]?{_NAME},?[-/ ]?(?P<y>9999|99)"),
        ("", rf"{_NAME}[-/ ]{_DAY_OF_MONTH},?[-/ ](?P<y>9999)"),
        ("", rf"{_NAME}[-/ ](?P<y>9999)"),
        ("", rf"(?P<y>9999)[-/ ]{_NAME}(?:[-/ ](?P<d>99?))?"),
        ("dmy", r"(?P<d>99?)(?P<mark>[-/.]) ?(?P<m>99?)(?P=mark) ?(?P<y>9999|99)"),
        ("mdy", r"(?P<m>99?)(?P<mark>[-/.]) ?(?P<d>99?)(?P=mark) ?(?P<y>9999|99)"),
        ("ymd", r"(?P<y>99)(?P<mark>[-/.])(?P<m>99?)(?P=mark)(?P<d>99?)"),
    )
]


def date_reader(shape: str, places: list[int]) -> tuple[Reader, str] | None:
    """A reader and how the date is written, if the shape is a date's. `places` are the bytes that hold digits."""
    matches = {order: match for order, pattern in _DATES if (match := pattern.fullmatch(shape.lower()))}
    matches = {order: match for order, match in matches.items() if match.groupdict().get("name", "may") in _MONTHS}
    if not matches:
        return None
    traits = {DOTTED: re.match(r"9+\.", shape), SHORT: all(match["y"] == "99" for match in matches.values())}
    style = " ".join(trait for trait, holds in traits.items() if holds)
    return lambda cells: {order: _seconds(match, cells, places) for order, match in matches.items()}, style


def _seconds(match: re.Match[str], cells: Cells, places: list[int]) -> Array:
    found = {name: text for name, text in match.groupdict().items() if text}

    def part(name: str, absent: int = 0) -> Indices:
        if name not in found:
            return np.array([absent])
        first = match.string.count("9", 0, match.start(name))
        digits = cells.T[places[first : first + len(found[name])]] - ord("0")
        return np.asarray(10.0 ** np.arange(len(digits))[::-1] @ digits, np.intp)

    year = part("y")
    if len(found["y"]) == 2:
        year += np.where(year < 69, 2000, 1900)  # until `with_centuries` has seen the whole column
    month = 3 * part("quarter") - 2 if "quarter" in found else part("m", _MONTHS.get(found.get("name", ""), 0))
    if "d" not in found and "m" in found and len(year) > 1 and (month == (year + 1) % 100).all():
        return np.full(len(cells), np.nan)  # 2010-11 and 2011-12 are seasons
    hour, minute, second = map(part, ("hour", "minute", "second"))
    is_time = (hour <= 24) & (minute < 60) & (second <= 60)
    if "half" in found:
        hour = hour % 12 + (12 if found["half"] == "pm" else 0)
    zone = 60 * part("zone_hour") + part("zone_minute")
    minute = minute + zone if found.get("zone") == "-" else minute - zone
    time = 3600 * hour + 60 * minute + second + part("fraction") / 10 ** len(found.get("fraction", ""))
    return _midnights(year, month, part("d", 1)) + np.where(is_time, time, np.nan)


def _midnights(year: Indices, month: Indices, day: Indices) -> Array:
    """The seconds at which these days begin. NaN for a day that the calendar does not have."""
    months = 12 * (year - 1970) + month - 1
    earliest = months.min()
    firsts = np.arange(earliest, months.max() + 2).astype("M8[M]").astype("M8[D]").astype(float)
    days = firsts[months - earliest] + (day - 1)
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (days < firsts[months - earliest + 1])
    return np.where(exists, days * DAY, np.nan)


def with_centuries(seconds: Array) -> Array | None:
    """Dates with two-digit years, moved to the centuries that keep them together. None if nothing shows which."""
    known = ~np.isnan(seconds)
    months = seconds[known].astype("M8[s]").astype("M8[M]")
    years = months.astype(int) // 12 + 1970
    if not len(years) or years.max() < 2030:
        return seconds
    meant = np.unwrap(years, period=100)
    steps = np.diff(meant)
    is_series = (np.abs(steps) <= 25).all() and ((steps >= 0).all() or (steps <= 0).all())
    if not is_series:  # then they begin after the longest stretch of the century that has no date
        distinct = np.unique(years)
        gaps = np.diff(distinct, prepend=distinct[-1] - 100)
        if gaps.max() < 10:
            return None
        meant = np.where(years < distinct[gaps.argmax()], years + 100, years)
    while meant.min() >= 2040 or meant.max() > 2068:  # records end, and forecasts start, near the present
        meant = meant - 100
    moved: Array = seconds.copy()
    moved[known] += ((months + 12 * (meant - years)).astype("M8[s]") - months).astype(float)
    return moved


def disguised_dates(heading: str, values: Array) -> Array | None:
    """The dates in a column that is headed as such but holds 20240131, or a spreadsheet's day numbers."""
    if not re.search(r"(?<![a-z])(?:date|datum|fecha)$|日期$", heading.lower()):
        return None
    known = ~np.isnan(values)
    numbers = values[known]
    if 10_000 <= numbers.min() <= numbers.max() < 80_000:
        return np.asarray((values - 25_569) * DAY)  # the day number of 1970-01-01
    if not 1600_00_00 < numbers.min() <= numbers.max() < 2200_00_00:
        return None
    whole = numbers.astype(np.intp)
    dates: Array = values.copy()
    dates[known] = _midnights(whole // 10_000, whole // 100 % 100, whole % 100)
    return None if np.isnan(dates[known]).any() else dates
