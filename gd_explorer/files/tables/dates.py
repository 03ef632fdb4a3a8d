"""The ways to write a date, which is read as seconds since 1970. A shape is a cell with every digit turned into 9."""

import re

import numpy as np

from gd_explorer.files.tables.digits import Reader, real, whole

DAY = 86_400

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


def date_readers(shape: str) -> dict[str, Reader]:
    """A reader for each date order that fits ("" if the shape tells the order)."""
    return {
        order: _reader(match)
        for order, pattern in _DATES
        if (match := pattern.fullmatch(shape.lower())) and match.groupdict().get("name", "may") in _MONTHS
    }


def _reader(match: re.Match[str]) -> Reader:
    found = {name: text for name, text in match.groupdict().items() if text}

    def read(digits: np.ndarray) -> np.ndarray:
        def part(name: str) -> np.ndarray:
            start = match.string.count("9", 0, match.start(name)) if name in found else 0
            return digits[:, start : start + len(found.get(name, ""))]

        year, hour, minute, second = (whole(part(name)) for name in ("y", "hour", "minute", "second"))
        if len(found["y"]) == 2:
            year += np.where(year < 69, 2000, 1900)  # as POSIX does
        month = whole(part("m")) + _MONTHS.get(found.get("name", ""), 0)
        if "quarter" in found:
            month = 3 * whole(part("quarter")) - 2
        day = whole(part("d")) + ("d" not in found)
        months = (year - 1970) * 12 + month - 1
        first, following = ((months + n).astype("M8[M]").astype("M8[D]").astype(np.int64) for n in (0, 1))
        valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
        valid &= (hour <= 24) & (minute < 60) & (second <= 60)
        if "d" not in found and "m" in found and len(year) > 1 and (month == (year + 1) % 100).all():
            valid[:] = False  # 2010-11 and 2011-12 are seasons
        if "half" in found:
            hour = hour % 12 + 12 * (found["half"] == "pm")
        zone = (whole(part("zone_hour")) * 60 + whole(part("zone_minute"))) * (-1 if found.get("zone") == "-" else 1)
        seconds = (first + day - 1) * DAY + (hour * 60 + minute - zone) * 60 + second
        fraction = real(part("fraction"), 0, len(found["fraction"]), 1) if "fraction" in found else 0
        return np.where(valid, seconds + fraction, np.nan)

    return read


def disguised_dates(heading: str, values: np.ndarray) -> np.ndarray | None:
    """The dates in a column that is headed as such but holds 20240131, or a spreadsheet's day numbers."""
    if not re.search(r"(?<![a-z])(?:date|datum|fecha)$|日期$", heading.lower()):
        return None
    low, high = np.nanmin(values), np.nanmax(values)
    if 10_000 <= low <= high < 80_000:
        return (values - 25_569) * DAY  # the day number of 1970-01-01
    if not 1600_00_00 < low <= high < 2200_00_00:
        return None
    known = ~np.isnan(values)
    numbers, dates = values[known].astype(np.int32), values.copy()
    digits = np.column_stack([(numbers // 10**place % 10).astype(np.uint8) for place in reversed(range(8))])
    dates[known] = date_readers("9999-99-99")[""](digits)
    return None if np.isnan(dates[known]).any() else dates
