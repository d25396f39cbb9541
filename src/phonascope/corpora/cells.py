"""What people type into cells: sexes, ages and dates. A parser raises ValueError with the row's problem."""

import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from functools import cache
from typing import Any, Literal

from phonascope.corpora.table import Row
from phonascope.errors import PhonascopeError
from phonascope.text import canonical, legible

DateOrder = Literal["day_first", "month_first"]
Parsers = Mapping[str, Callable[[str], Any]]

MAX_AGE = 120
YEARS = range(1900, 2100)
BLANKS = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "unknown"}
    | {"#n/a", "#nv", "#ref!", "#value!", "#name?", "#div/0!"}
)
SEXES = {
    **dict.fromkeys(["f", "w", "female", "woman", "weiblich", "frau", "mujer", "femenino"], "female"),
    **dict.fromkeys(["m", "male", "man", "männlich", "mann", "hombre", "masculino", "varón"], "male"),
    **dict.fromkeys(["d", "x", "u", "o", "otro", "diverse", "divers", "other", "non-binary", "nonbinary", "intersex"]),
}
MONTHS = {
    name: number
    for number, names in enumerate(
        (
            *("jan january januar", "feb february februar", "mar march mär mrz märz", "apr april", "may mai"),
            *("jun june juni", "jul july juli", "aug august", "sep sept september", "oct october okt oktober"),
            *("nov november", "dec december dez dezember"),
        ),
        1,
    )
    for name in names.split()
}
SPREADSHEET_EPOCH = date(1899, 12, 30)

AGE = re.compile(
    r"[+<>≤≥]?=? ?(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)(?: ?(?:[-–]|to|bis|a) ?(\d+)| ?\+)?"
    r" ?(?:y|yo|yrs?|years?(?: old)?|j|jahre|años)?\.?"
)
BETWEEN_DIAGNOSES = re.compile(r"\s*(?:[;|]|,(?!\d)| \+ | & )\s*")
CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d*[.,]?\d+(?:e-\d+)?)(?: ?s(?:ec)?)?")
TIME_OF_DAY = re.compile(r"(?:t|,? )\d{1,2}:\d\d.*")
YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)")
YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
DAY_COUNT = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")


@cache
def meaning(text: str) -> str:
    """The cell in its folded spelling, or '' if it says that the value is missing."""
    folded = canonical(text)
    return "" if folded in BLANKS else folded


def diagnoses_in(label: str) -> tuple[str, ...]:
    return tuple(filter(None, BETWEEN_DIAGNOSES.split(label)))


@cache
def parse_sex(text: str) -> str | None:
    if (word := meaning(text)) and word not in SEXES:
        raise ValueError(f"unreadable sex: {text!r} is none of f, w, female, m, male")
    return SEXES.get(word)


@cache
def parse_age(text: str) -> float | None:
    """A band such as 36-49 counts as its middle, and an open one such as 89+ as its edge."""
    if not (word := meaning(text)):
        return None
    match = AGE.fullmatch(word)
    ends = [float(end.replace(",", ".")) for end in match.groups() if end] if match else []
    if not ends or not ends[0] <= ends[-1] <= MAX_AGE:
        raise ValueError(f"impossible age: {text!r} is not a number of years from 0 to {MAX_AGE}")
    return sum(ends) / len(ends)


def parse_seconds(text: str) -> float | None:
    if not (word := meaning(text)):
        return None
    if not (match := CLOCK.fullmatch(word)):
        raise ValueError(f"impossible stretch: {text!r} is neither seconds nor a time such as 1:05.3")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


@cache
def parse_date(text: str, order: DateOrder = "day_first") -> str | None:
    """The date in ISO 8601. `order` settles dates such as 01/02/2024."""
    if not (word := _without_time(text)):
        return None
    try:
        day = _calendar_day(word, order)
        if day.year in YEARS:
            return day.isoformat()
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"impossible date: {text!r} is not a date such as 2024-01-31")


def parse_cells(cells: Mapping[str, str], parsers: Parsers) -> tuple[dict[str, Any], str | None]:
    """The value of each cell that has a parser and can be read, and the problem of the first that cannot."""
    values, problem = {}, None
    for name, parse in parsers.items():
        try:
            values[name] = parse(cells.get(name, ""))
        except ValueError as fault:
            problem = problem or str(fault)
    return values, problem


def find_date_order(rows: list[Row], *columns: str) -> DateOrder:
    """Whether the day or the month comes first in columns of dates. Raises PhonascopeError if it does not show."""
    examples: dict[str, str] = {}
    for text, place in {row.cells[name]: row.place for row in reversed(rows) for name in columns}.items():
        if match := YEAR_LAST.fullmatch(_without_time(text)):
            first, second = int(match[1]), int(match[3])
            example = f"{text!r} in {place}"
            if second <= 12 < first <= 31:
                examples["day_first"] = example
            elif first <= 12 < second <= 31:
                examples["month_first"] = example
            elif first != second and max(first, second) <= 12 and match[2] != ".":  # dots go with day first
                examples["either"] = example
    if "day_first" in examples and "month_first" in examples:
        raise PhonascopeError(
            f"the date {examples['day_first']} starts with the day, but {examples['month_first']} with the month."
        )
    if list(examples) == ["either"]:
        raise PhonascopeError(f"the date {examples['either']} may start with the day or with the month.")
    return "month_first" if "month_first" in examples else "day_first"


def _without_time(text: str) -> str:
    return TIME_OF_DAY.sub("", meaning(text))


def _calendar_day(text: str, order: DateOrder) -> date:
    if match := YEAR_FIRST.fullmatch(text):
        return date(*(int(part) for part in match.groups() if part))
    if match := YEAR_LAST.fullmatch(text):
        day, month = (match[1], match[3]) if order == "day_first" else (match[3], match[1])
        return date(_full_year(match[4]), int(month), int(day))
    if match := DAY_COUNT.fullmatch(text):  # a spreadsheet's date that lost its format
        return SPREADSHEET_EPOCH + timedelta(int(match[1]))
    (month_number,) = (MONTHS[word] for word in re.findall(r"[^\W\d]+", text) if word in MONTHS)
    first, second = re.findall(r"\d+", text)
    day, year = (second, first) if len(first) == 4 else (first, second)
    return date(_full_year(year), month_number, int(day))


def _full_year(digits: str) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    year = int(digits)
    return year if len(digits) != 2 else year + (1900 if year >= 69 else 2000)


def unit_name(unit: str, speaker: str | None, visit: str | None, date: str | None) -> str | None:
    """Of the visit or the speaker that a recording belongs to. None for the unit `recording`, or if it is unknown."""
    if unit == "visit":
        when = meaning(visit or "") or meaning(date or "")
        return f"{speaker}, {when}" if speaker and when else None
    return speaker if unit == "speaker" else None


def task_in(cells: Mapping[str, str]) -> str | None:
    """In one spelling for training and for prediction."""
    return meaning(legible(cells.get("task", ""))).rstrip(".") or None
