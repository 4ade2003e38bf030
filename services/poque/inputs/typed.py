"""Values as people type them: numbers, lengths of time, and dates. Each reader raises BadInput."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from poque.errors import BadInput
from poque.plan.fields import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS
from poque.plan.schedule import checked_date, local_to_ms, to_ms, zone_name

_UNITS = {
    "ms": 1,
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), SECOND_MS),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), MINUTE_MS),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), HOUR_MS),
    **dict.fromkeys(("d", "day", "days"), DAY_MS),
}
_SPAN = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([a-z]+)\.?(?:,? (?:and )?)?")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY, _YEAR, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4})", r"(?P<month>[a-z]{3,9})\.?"
_DATES = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
    rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_YEAR}",
    rf"{_DAY}\.?[- ](?:of )?{_MONTH}[- ]{_YEAR}",
    rf"{_MONTH} {_DAY} {_YEAR}",
)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?P<mark>[:.h])?(?P<minute>\d\d)?(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>\S*)"
)
_A_DATE, _A_MOMENT = 'a date, such as "2027-03-07"', 'a date and a time, such as "2027-03-07 19:00"'
_OFFSET = re.compile(r"z|(?:utc|gmt)?([+-])(\d\d?):?([0-5]\d)?")


def shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a section" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > 10**30:
        return "so large a number"
    return repr(value[:60]) if isinstance(value, str) else str(value).lower()


def text(value: object) -> str:
    if not isinstance(value, str):
        raise BadInput(f"It takes text in quotation marks, not {shown(value)}.")
    return value


def flag(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise BadInput(f"It is true or false, not {shown(value)}.")
    return word in ("true", "yes", "on", "1")


def whole(value: object) -> int:
    if isinstance(value, str) and re.fullmatch(
        r"-?(\d{1,30}|\d{1,3}([, _'\xa0\u202f]\d{3}){1,9})", value.strip()
    ):
        return int(re.sub(r"[^-\d]", "", value))
    if (
        isinstance(value, int | float)
        and not isinstance(value, bool)
        and abs(value) < 10**30
        and value == int(value)
    ):
        return int(value)
    raise BadInput(f"It takes a whole number, not {shown(value)}.")


def number(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,20}(\.\d+|,\d\d?)?", value.strip()):
        return float(value.replace(",", "."))
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 10**20:
        return float(value)
    raise BadInput(f"It takes a number, not {shown(value)}.")


def shares(value: object) -> list[float]:
    """Percentages, from [50, 30, 20], ["50%", ...], "50/30/20" or [0.5, 0.3, 0.2]."""
    parts = [number(part.strip(" %") if isinstance(part, str) else part) for part in listed(value)]
    if not parts:
        raise BadInput("It lists no shares. Leave it out to pay about the top 15%.")
    return [round(100 * part, 9) for part in parts] if math.isclose(sum(parts), 1, abs_tol=0.0011) else parts


def listed(value: object) -> list[object]:
    if isinstance(value, str):
        return [*re.findall(r"[^\s,;/%]+", value)]
    return value if isinstance(value, list) else [value]


def span_ms(value: object, unit_ms: int) -> int:
    """A number of the given unit, or text with units of its own, such as "90s" or "1 hour 30 min"."""
    if isinstance(value, time):
        return ((value.hour * 60 + value.minute) * 60 + value.second) * SECOND_MS
    words = " ".join(str(value).lower().split()) if isinstance(value, str) else ""
    if clock := re.fullmatch(r"(\d{1,4}):([0-5]\d):([0-5]\d)", words):
        words = "{}h {}m {}s".format(*clock.groups())
    elif re.fullmatch(r"\d+:\d\d", words):
        raise BadInput(f'{words!r} may be hours or minutes. Write it as "1h 30m" or "1m 30s".')
    if not re.search("[a-z]", words):
        return round(number(value) * unit_ms)
    words = re.sub(r"(?<=\dh)(\d\d)$", r"\1m", words)
    parts = _SPAN.findall(words)
    if _SPAN.sub("", words) or any(unit not in _UNITS for _, unit in parts):
        raise BadInput(f'{shown(value)} is not a length of time, such as 15, "90s" or "1h 30m".')
    return round(sum(float(amount) * _UNITS[unit] for amount, unit in parts))


def moment_ms(value: object, zone: str, now_ms: int) -> int:
    """A date and a time of day. Without an offset or a zone of its own, it is read in `zone`."""
    if isinstance(value, str):
        words = " ".join(value.lower().replace(",", " ").split())
        if words == "now":
            return now_ms
        if later := re.fullmatch(r"(?:in |\+)(.*[a-z])", words):
            return now_ms + span_ms(later[1], MINUTE_MS)
        value = _written_moment(words, value)
    if not isinstance(value, datetime):
        lacking = "time of day" if isinstance(value, date) else "date"
        raise BadInput(f'{shown(value)} has no {lacking}. Write it as "2027-03-07 19:00".')
    if not 1971 <= value.year < 9000:
        raise BadInput(f"The year {value.year} is out of range.")
    if isinstance(value.tzinfo, ZoneInfo) or value.tzinfo is None:
        return local_to_ms(value.replace(tzinfo=None), value.tzinfo or ZoneInfo(zone))
    return to_ms(value)


def day(value: object) -> str:
    """A date with no time of day, as in 2027-03-07."""
    found = value
    if isinstance(value, str):
        found = _written_moment(" ".join(value.lower().replace(",", " ").split()), value, _A_DATE)
    if not isinstance(found, date) or isinstance(found, datetime):
        raise BadInput(f"{shown(value)} is not {_A_DATE}, with no time of day.")
    return checked_date(found.isoformat())


def _written_moment(words: str, typed: str, wanted: str = _A_MOMENT) -> date:
    weekday = next((day for day in WEEKDAYS if re.match(rf"{day[:3]}[a-z]*\.? ", words)), None)
    words = words.partition(" ")[2] if weekday else words
    try:
        if re.match(r"\d{8}t", words):
            return datetime.fromisoformat(words.upper())
        for pattern in _DATES:
            after = re.fullmatch(rf"{pattern}(?:(?:t| at | @ | )(?P<time>.+))?", words)
            if match := after or re.fullmatch(rf"(?P<time>.+?) (?:on )?{pattern}", words):
                day = _date(match.groupdict(), typed)
                if weekday and weekday != WEEKDAYS[day.weekday()]:
                    raise BadInput(f"{day} is a {WEEKDAYS[day.weekday()].title()}, not a {weekday.title()}.")
                return _at(day, match["time"]) if match["time"] else day
    except BadInput:
        raise
    except ValueError as error:
        raise BadInput(f"{typed[:60]!r} is not a real date and time: {error}.") from None
    raise BadInput(f"{typed[:60]!r} is not {wanted}.")


def _date(parts: dict[str, str], typed: str) -> date:
    if "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        if month != day <= 12:
            raise BadInput(
                f"In {typed!r} either number could be the month. Write the year first, as in 2027-03-07."
            )
        return date(int(parts["year"]), month, day)
    named = [str(number) for number, name in enumerate(MONTHS, 1) if name.startswith(parts["month"])]
    if not (named or parts["month"].isdigit()):
        raise ValueError(f"there is no month {parts['month']!r}")
    return date(int(parts["year"]), int(named[0] if named else parts["month"]), int(parts["day"]))


def _at(day: date, words: str) -> datetime:
    match = _TIME.fullmatch(re.sub(r"^(12 )?noon", "12:00", words))
    if not match or not (match["mark"] or match["minute"] or match["half"]):
        raise ValueError(f'write the time as "19:00" or "7pm", not {words[:30]!r}')
    hour = int(match["hour"])
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(f"there is no {hour} {match['half']}m")
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    moment = datetime.combine(day, time(hour, int(match["minute"] or 0), int(match["second"] or 0)))
    if offset := _OFFSET.fullmatch(match["zone"]):
        sign, hours, minutes = offset.groups()
        ahead = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        return moment.replace(tzinfo=timezone(-ahead if sign == "-" else ahead) if sign else UTC)
    return moment.replace(tzinfo=ZoneInfo(zone_name(match["zone"]))) if match["zone"] else moment
