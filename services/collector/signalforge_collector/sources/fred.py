"""An economic series from FRED: its new observations, and revisions of recent ones."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal

from pydantic import BaseModel, Field

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.failures import SourceError
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import Harvest, Harvests, Visit, under
from signalforge_collector.sources.tracking import Tracked, in_digits
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import FredSettings

_GAP_SECONDS = 0.5  # 120 a minute
_WINDOW = 30  # observations that are read again, to find revisions
_REVISED_NEWS = 3  # a revision further back than this is routine
_FREQUENT_MOVE = 3.0
_HOW = "a free key is at fred.stlouisfed.org/docs/api/api_key.html"
_SCALED = re.compile(r"(Thousand|Million|Billion|Trillion)s?(?: of (.+))?")
# Plain dollars, or those of a base year: "Chained 2017 Dollars", "1982-84 CPI Adjusted Dollars".
_US_DOLLARS = re.compile(
    r"(?:(?:Chained|Constant|Current|Real|CPI|C-CPI-U|CPI-U-RS|Adjusted|U\.?S\.?|[\d-]+) )*Dollars"
)
_PERCENT = re.compile(r"Percent(?:age)?\b")
_POINTS = re.compile(r"Percent(?:age)? Points?\b", re.IGNORECASE)


class Cursor(BaseModel):
    values: dict[datetime.date, Decimal] = {}
    reported: Tracked | None = None


class _Series(Lenient):
    title: str
    units: str
    frequency: str = ""
    last_updated: str = ""


class _Described(Lenient):
    seriess: list[_Series] = Field(min_length=1)


class _Observation(Lenient):
    date: datetime.date
    value: Decimal


class _Observations(Lenient):
    observations: list[dict[str, object]]


async def collect(settings: FredSettings, visit: Visit) -> Harvests:
    series = (await _ask(settings, visit, "series")).read(_Described).seriess[0]
    reply = await _ask(settings, visit, "series/observations", sort_order="desc", limit=_WINDOW)
    stated = (row for row in reply.read(_Observations).observations if row.get("value") != ".")
    cursor, harvest = Cursor.model_validate(visit.cursor), Harvest(title=markup.title(series.title))
    values = dict(
        sorted((o.date, o.value) for o in each(_Observation, stated, harvest.dropped))[-_WINDOW:]
    )
    periods, teller = list(values), _Teller(settings, series)
    # At first contact only the latest observation is news.
    latest_known = max(
        cursor.values, default=periods[-2] if len(periods) > 1 else datetime.date.min
    )
    for place, (period, value) in enumerate(values.items()):
        if cursor.values.get(period, value) != value:
            earlier = Tracked(value=cursor.values[period], time=_start_of(period))
            routine = period not in periods[-_REVISED_NEWS:] or earlier.is_near(
                value, teller.min_move
            )
            harvest.entries.append(teller.entry(period, value, earlier, "was revised to", routine))
        elif period > latest_known:
            before = periods[place - 1]
            previous = Tracked(value=values[before], time=_start_of(before)) if place else None
            # A slow series is told against its last period, a quick one against its last news.
            base = cursor.reported if teller.min_move and cursor.reported else previous
            routine = bool(
                cursor.reported
                and teller.min_move
                and base
                and base.is_near(value, teller.min_move)
            )
            verb = base.verb(value) if base else "was"
            harvest.entries.append(teller.entry(period, value, base, verb, routine))
            if not routine:
                cursor.reported = Tracked(value=value, time=_start_of(period))
    harvest.cursor = Cursor(values=values or cursor.values, reported=cursor.reported)
    yield harvest


async def _ask(settings: FredSettings, visit: Visit, path: str, **params: str | int) -> Reply:
    key = visit.required_key(settings.api_key_env, _HOW)
    reply = await visit.paced(
        under(settings.base_url, f"/fred/{path}"),
        _GAP_SECONDS,
        params={"series_id": settings.series, "file_type": "json", "api_key": key} | params,
    )
    if reply.status == 400 and reply.mentions("api_key"):
        raise SourceError(f"FRED did not accept the key in {settings.api_key_env}.")
    if reply.status == 400 and reply.mentions("does not exist"):
        raise SourceError(f"FRED has no series {settings.series}.")
    return reply


def _start_of(period: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(period, datetime.time(), datetime.UTC)


@dataclass(frozen=True)
class _Teller:
    """Puts a series' observations into sentences."""

    settings: FredSettings
    series: _Series

    @property
    def min_move(self) -> float:
        if self.settings.min_move is not None:
            return self.settings.min_move
        return _FREQUENT_MOVE if self.series.frequency.startswith(("Daily", "Weekly")) else 0

    def entry(
        self,
        period: datetime.date,
        value: Decimal,
        earlier: Tracked | None,
        verb: str,
        routine: bool,
    ) -> Entry:
        name = f"fred:{self.settings.series}"
        text, rest = self._amount(value)
        time, unit = _start_of(period), self.series.units
        readings = [
            Reading(value=value, unit=unit, text=text, time=time, source="FRED", series=name)
        ]
        title = f"{self.series.title} {verb} {text}{rest} for {self._period(period)}"
        if earlier and earlier.value != value:
            readings.append(earlier.as_earlier(readings[0], self._amount(earlier.value)[0]))
            title += f", from {readings[1].text}"
        return Entry(
            external_id=f"{name} {period} {value} {self.series.last_updated}".strip(),
            url=f"https://fred.stlouisfed.org/series/{self.settings.series}",
            title=markup.title(title),
            outlet="FRED",
            readings=tuple(readings),
            series=name,
            routine=routine,
            firsthand=True,
            exact_id=True,
            complete=True,
        )

    def _amount(self, value: Decimal) -> tuple[str, str]:
        """The number as it is shown, and the words of its unit that follow it."""
        units, digits = self.series.units, in_digits(value)
        if _POINTS.match(units):
            return f"{digits} percentage point" + "s" * (abs(value) != 1), ""
        if _PERCENT.match(units):
            return f"{digits}%", ""
        if scaled := _SCALED.fullmatch(units):
            digits, units = f"{digits} {scaled[1].lower()}", scaled[2] or ""
        if _US_DOLLARS.fullmatch(units):
            return f"-${digits[1:]}" if value < 0 else f"${digits}", ""
        if not units or units.startswith("Index"):
            return digits, ""
        # FRED capitalises every word, so a longer unit may hide a name, such as a country's.
        return digits, f" ({units if ' ' in units else units.lower()})"

    def _period(self, start: datetime.date) -> str:
        """FRED dates an observation by the start of its period."""
        match self.series.frequency.partition(",")[0]:
            case "Annual":
                return str(start.year)
            case "Quarterly":
                return f"Q{(start.month + 2) // 3} {start.year}"
            case "Monthly":
                return f"{start:%B} {start.year}"
        return f"{start.day} {start:%B} {start.year}"
