"""Coin prices from CoinGecko."""

import datetime
from decimal import Decimal

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.entries import Entry, Reading
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources.interface import Harvest, Harvests, Visit, under
from signalforge_collector.sources.tracking import Tracked, in_digits
from signalforge_shared.config.sources import CoinGeckoSettings

_PAGE = 250
_STALE = datetime.timedelta(days=1)
_SYMBOLS = {"usd": "$", "eur": "€", "gbp": "£", "jpy": "¥", "twd": "NT$"}


class Cursor(BaseModel):
    reported: dict[str, Tracked] = {}


class _Coin(Lenient):
    id: str
    name: str
    last_updated: AwareDatetime | None = None
    current_price: Decimal | None = None
    market_cap: Decimal | None = None
    total_volume: Decimal | None = None
    price_change_percentage_24h: Decimal | None = None


async def collect(settings: CoinGeckoSettings, visit: Visit) -> Harvests:
    key = visit.key(settings.api_key_env)
    header = "x-cg-pro-api-key" if settings.site.startswith("pro-api.") else "x-cg-demo-api-key"
    cursor = Cursor.model_validate(visit.cursor)
    for start in range(0, len(settings.coins), _PAGE):
        wanted = settings.coins[start : start + _PAGE]
        reply = await visit.paced(
            under(settings.base_url, "/api/v3/coins/markets"),
            2 if key else 12,
            params={"vs_currency": settings.currency, "ids": ",".join(wanted), "per_page": _PAGE},
            headers={header: key} if key else {},
        )
        harvest = Harvest(cursor=cursor)
        coins = each(_Coin, reply.read(list[object]), harvest.dropped)
        # An id that it does not know is left out of a successful reply.
        if unknown := sorted(set(wanted) - {coin.id for coin in coins}):
            harvest.warning = (
                f"CoinGecko does not know {', '.join(unknown[:5])}: use its ids, not symbols."
            )
        for coin in coins:
            if coin.current_price is None or not coin.last_updated:
                harvest.dropped["no_price"] += 1
            elif coin.last_updated < visit.now - _STALE:
                harvest.dropped["stale"] += 1
            else:
                harvest.entries.append(
                    _entry(settings, coin, coin.current_price, coin.last_updated, cursor)
                )
        yield harvest


def _entry(
    settings: CoinGeckoSettings,
    coin: _Coin,
    price: Decimal,
    time: datetime.datetime,
    cursor: Cursor,
) -> Entry:
    currency, series = settings.currency.upper(), f"coingecko:{coin.id}:{settings.currency}"
    symbol = _SYMBOLS.get(settings.currency, "")
    after = "" if symbol else f" {currency}"

    def reading(value: Decimal, unit: str, text: str, series: str | None = None) -> Reading:
        return Reading(
            value=value, unit=unit, text=text, time=time, source="CoinGecko", series=series
        )

    readings = [reading(price, currency, symbol + in_digits(price), series)]
    earlier = cursor.reported.get(coin.id)
    title = f"{coin.name} {earlier.verb(price) if earlier else 'is at'} {readings[0].text}{after}"
    if earlier and earlier.value != price:
        readings.append(earlier.as_earlier(readings[0], symbol + in_digits(earlier.value)))
        title += f", from {readings[1].text}{after} on {earlier.time.day} {earlier.time:%B}"
    for what, value in (
        ("market capitalisation", coin.market_cap),
        ("daily volume", coin.total_volume),
    ):
        if value is not None:
            readings.append(reading(value, f"{currency} {what}", symbol + in_digits(value) + after))
    if (change := coin.price_change_percentage_24h) is not None:
        readings.append(reading(change, "% in a day", f"{change:.2f}%"))
    routine = bool(earlier and earlier.is_near(price, settings.min_move))
    if not routine:
        cursor.reported[coin.id] = Tracked(value=price, time=time)
    return Entry(
        external_id=f"{series} {time.isoformat()}",
        url=f"https://www.coingecko.com/en/coins/{coin.id}",
        title=markup.title(title),
        published=time,
        readings=tuple(readings),
        series=series,
        routine=routine,
        firsthand=True,
        exact_id=True,
        complete=True,
    )
