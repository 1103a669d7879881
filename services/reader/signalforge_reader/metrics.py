"""Prometheus metrics. They are read from Postgres, so they cover every replica and survive restarts."""

from collections.abc import Iterable

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from signalforge_shared.database.connections import Database

_ALIVE = "FROM heartbeats WHERE seen_at > now() - interval '20 seconds' GROUP BY 1"
_GAUGES = {
    "queue_lag": (
        "Events that a service has yet to handle.",
        f"SELECT service, max(waiting) {_ALIVE}",
    ),
    "replicas": ("Processes that are consuming.", f"SELECT service, count(*) {_ALIVE}"),
    "parked_events": (
        "Events set aside.",
        "SELECT service, count(*) FROM parked_events GROUP BY 1",
    ),
    "failing_sources": (
        "Sources whose last visit failed.",
        "SELECT lineage, count(*) FILTER (WHERE failures > 0) FROM sources WHERE active GROUP BY 1",
    ),
    "last_brief_timestamp_seconds": (
        "When the latest brief was published.",
        "SELECT lineage, extract(epoch FROM max(published_at)) FROM briefs GROUP BY 1",
    ),
}
_COUNTERS = {
    "decisions": (
        "Items decided.",
        "SELECT lineage, judge, outcome, count(*) FROM decisions GROUP BY 1, 2, 3",
    ),
    "rejections": (
        "Drafts that the validator rejected.",
        "SELECT name AS lineage, (SELECT count(*) FROM rejections WHERE lineage = name) FROM lineages",
    ),
    "tokens": (
        "Tokens sent to and returned by models.",
        """
        SELECT lineage, stage, model, kind, sum(tokens) FROM model_calls, LATERAL (VALUES
            ('input', input_tokens), ('output', output_tokens),
            ('cache_read', cache_read_tokens), ('cache_write', cache_write_tokens)
        ) counts (kind, tokens) GROUP BY 1, 2, 3, 4
        """,
    ),
    "spend_usd": (
        "Spent on models.",
        "SELECT lineage, stage, model, sum(usd) FROM model_calls GROUP BY 1, 2, 3",
    ),
}


class _Snapshot(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


async def exposition(database: Database) -> bytes:
    """Each query's last column is the value, and the others are its labels."""
    metrics: list[Metric] = []
    for family, listed in ((GaugeMetricFamily, _GAUGES), (CounterMetricFamily, _COUNTERS)):
        for name, (meaning, query) in listed.items():
            rows = await database.fetch(query)
            metric = family(
                f"signalforge_{name}", meaning, labels=list(rows[0].keys())[:-1] if rows else []
            )
            for *labels, value in rows:
                metric.add_metric(labels, float(value))
            metrics.append(metric)
    return generate_latest(_Snapshot(metrics))
