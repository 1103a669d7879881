"""A company's filings in the SEC's EDGAR."""

import datetime
from itertools import zip_longest

from pydantic import BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import Harvest, Harvests, Visit, under
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import SecSettings

_GAP_SECONDS = 0.15  # 10 a second is the limit
_BLOCK_SECONDS = 660  # asking within ten minutes lengthens a block
_HOW = 'set it to your name and email address, as "Ada Example ada@example.org"'
_FORMS = {
    "10-K": "its annual report",
    "20-F": "its annual report",
    "10-Q": "its quarterly report",
    "8-K": "a current report",
    "6-K": "a current report",
    "S-1": "a registration statement",
}
_EVENTS = {
    "1.01": "a material agreement",
    "1.02": "the end of a material agreement",
    "1.03": "bankruptcy or receivership",
    "1.05": "a cybersecurity incident",
    "2.01": "an acquisition or disposal",
    "2.02": "its results",
    "2.03": "a new financial obligation",
    "2.05": "restructuring costs",
    "2.06": "an impairment",
    "3.01": "a delisting notice",
    "3.02": "an unregistered sale of shares",
    "4.01": "a change of auditor",
    "4.02": "statements that can no longer be relied on",
    "5.01": "a change of control",
    "5.02": "a change of directors or officers",
    "5.03": "a change to its articles",
    "5.07": "a shareholder vote",
}


class Cursor(BaseModel):
    cik: int | None = None
    newest: str = ""
    """An accession number. The times in the reply are in an unknown zone."""


class _Ticker(Lenient):
    cik_str: int
    ticker: str


class _Filings(Lenient):
    recent: dict[str, list[object]]


class _Company(Lenient):
    name: str
    filings: _Filings


class _Filing(Lenient):
    accessionNumber: str
    form: str
    filingDate: datetime.date
    items: str = ""
    primaryDocument: str = ""


async def collect(settings: SecSettings, visit: Visit) -> Harvests:
    cursor = Cursor.model_validate(visit.cursor)
    cik = cursor.cik or await _cik(settings, visit)
    reply = await _get(settings, visit, under(settings.base_url, f"/submissions/CIK{cik:010}.json"))
    if reply.status == 404:
        raise SourceError(f"EDGAR has no company with the CIK {cik}.")
    company, harvest = reply.read(_Company), Harvest()
    columns = company.filings.recent
    rows = (dict(zip(columns, row, strict=True)) for row in zip_longest(*columns.values()))
    filings = each(_Filing, rows, harvest.dropped)
    for filing in filings:
        if filing.accessionNumber == cursor.newest:
            break
        if settings.forms and filing.form.removesuffix("/A") not in settings.forms:
            harvest.dropped["other_form"] += 1
        else:
            harvest.entries.append(_entry(settings, cik, company.name, filing))
    harvest.cursor = Cursor(cik=cik, newest=filings[0].accessionNumber if filings else "")
    harvest.title = markup.title(f"SEC filings of {company.name}")
    yield harvest


async def _get(settings: SecSettings, visit: Visit, url: str) -> Reply:
    agent = visit.required_key(settings.user_agent_env, _HOW)
    await visit.pacing.take_turn(settings.site, _GAP_SECONDS)  # one limit covers both hosts
    reply = await visit.web.request(url, headers={"user-agent": agent})
    if reply.status != 200 and reply.mentions("Undeclared Automated Tool"):
        raise SourceError(f"The SEC did not accept {settings.user_agent_env}: {_HOW}.")
    if reply.status == 429 or (reply.status != 200 and reply.mentions("Request Rate Threshold")):
        raise ThrottledError(_BLOCK_SECONDS)
    return reply


async def _cik(settings: SecSettings, visit: Visit) -> int:
    if settings.company.isdecimal():
        return int(settings.company)
    reply = await _get(settings, visit, under(settings.archive_url, "/files/company_tickers.json"))
    for listed in each(_Ticker, reply.read(dict[str, object]).values(), Harvest().dropped):
        if listed.ticker == settings.company.upper().replace(".", "-"):
            return listed.cik_str
    raise SourceError(f"The SEC lists no company with the ticker {settings.company}.")


def _entry(settings: SecSettings, cik: int, company: str, filing: _Filing) -> Entry:
    form = filing.form.removesuffix("/A")
    what = f"{_FORMS[form]} (Form {filing.form})" if form in _FORMS else f"Form {filing.form}"
    events = [_EVENTS[item] for item in filing.items.split(",") if item in _EVENTS]
    document = filing.primaryDocument or f"{filing.accessionNumber}-index.html"
    folder = f"/Archives/edgar/data/{cik}/{filing.accessionNumber.replace('-', '')}"
    return Entry(
        external_id=filing.accessionNumber,
        url=under(settings.archive_url, f"{folder}/{document}"),
        title=markup.title(
            f"{company} files {what}" + f" on {' and '.join(events)}" * bool(events)
        ),
        published=datetime.datetime.combine(filing.filingDate, datetime.time(17), datetime.UTC),
        firsthand=True,
        exact_id=True,
        complete=True,
    )
