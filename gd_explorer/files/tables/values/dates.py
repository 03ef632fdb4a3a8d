"""The ways to write a date, which is read as seconds since 1970. A shape is a cell with every digit turned into 9."""

import re

import numpy as np

from gd_explorer.base.arrays import Array
from gd_explorer.files.tables.values.cells import Cells, Indices, Mask
from gd_explorer.files.tables.values.numbers import Reader

DAY = 86_400
DOTTED = "dotted"  # written with points
SHORT = "short"  # with a year of two digits
_SURE_UNTIL = 1_893_456_000  # 2030; a two-digit year that comes out earlier needs no second look
_DATE_HEADING = re.compile(
    r"(?P<day>(?<![a-z])(?:date|datum|fecha)|日期)$|(?<![a-z])(?:(?P<month>month|monat|mois|mes|yyyymm|年月|月份)|"
    r"yyyymmdd\w*|day|data|(?:date)?time|timestamp(?:_start|_end)?)$"
)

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
    r" ?(?:z|utc|gmt)?(?:(?P<zone>[-+])(?P<zone_hour>99?):?(?P<zone_minute>99)?)?)?"
)
_DATES = [
    (order, re.compile(_WEEKDAY + pattern + _TIME))
    for order, pattern in (
        ("", r"(?P<y>9999)(?P<mark>[-/.]) ?(?P<m>99?)(?P=mark) ?(?P<d>99?)\.?"),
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


def iso_date(seconds: float) -> str:
    return str(np.datetime64(int(seconds // 1), "s")).replace("T", " ").removesuffix(" 00:00:00")


def with_centuries(seconds: Array, is_short: Mask, first_year: int | None) -> Array | None:
    """The dates, with two-digit years in the century from `first_year` or kept together. None if nothing shows how."""
    known = ~np.isnan(seconds)
    if not first_year and not (seconds >= _SURE_UNTIL).any():
        return seconds
    months = seconds[known].astype("M8[s]").astype("M8[M]")
    years = months.astype(int) // 12 + 1970
    meant = first_year + (years - first_year) % 100 if first_year else _kept_together(years)
    if meant is None or (not first_year and (meant != years)[~is_short[known]].any()):
        return seconds if first_year == 0 else None
    shifts = np.where(is_short[known], 12 * (meant - years), 0)
    moved: Array = seconds.copy()
    moved[known] += ((months + shifts).astype("M8[s]") - months).astype(float)
    return moved


def _kept_together(years: Indices) -> Indices | None:
    meant: Indices = np.unwrap(years, period=100).astype(np.intp)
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
    return meant


def disguised_dates(heading: str, values: Array, compact: bool) -> Array | None:
    """The dates in a column that is headed as such but holds 20240131, 202401, 01.2024 or day numbers.

    Without `compact`, only whole days under the name “date” count.
    """
    named = _DATE_HEADING.search(heading.lower())
    if not named:
        return None
    known = ~np.isnan(values)
    numbers = values[known]
    if named["day"] and 10_000 <= numbers.min() <= numbers.max() < 80_000:
        return np.asarray((values - 25_569) * DAY)  # the day number of 1970-01-01
    if not compact and not (named["day"] and 1e7 < numbers.max() < 1e8):
        return None
    if (named["day"] or named["month"]) and numbers.max() < 13:
        numbers = 1e6 * (numbers % 1) + numbers // 1  # 01.2024 becomes 202401
    elif numbers.max() < 1e6 and not named["month"]:  # 200105 may be a day in 2020
        return None
    digits = len(f"{numbers.max():.0f}")
    if digits not in (6, 8, 10, 12, 14) or numbers.min() < 0 or np.abs(numbers - np.rint(numbers)).max() > 1e-6:
        return None
    stamps = np.rint(numbers).astype(np.intp) * 10 ** (14 - digits)
    year = stamps // 10**10
    month, day, hour, minute, second = (stamps // 10**power % 100 for power in (8, 6, 4, 2, 0))
    earliest = 1900 if digits > 8 else 1600  # 1705051200 is more likely seconds since 1970
    if year.min() < earliest or year.max() >= 2200 or hour.max() > 24 or max(minute.max(), second.max()) >= 60:
        return None
    dates: Array = values.copy()
    dates[known] = _midnights(year, month, day + 1 if digits == 6 else day) + 3600 * hour + 60 * minute + second
    return None if np.isnan(dates[known]).any() else dates
