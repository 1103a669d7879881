"""The names of NATS subjects and consumers, and who may use which.

A subject is `sf.<lane>.<event>.<service>`. The user's lineage has the main lane to itself, so a
replay never delays it. The last part is the service that published: the event's sender, or a
receiver that announces its own undone work again.
"""

from dataclasses import dataclass
from typing import Literal, get_args

from signalforge_shared.events import EVENTS, Event, ServiceName

STREAM = "SIGNALFORGE"
STREAM_SUBJECTS = "sf.>"

# An event returns to the queue this long after its handler's process died.
ACK_WAIT_SECONDS = 9

Lane = Literal["main", "side"]
LANES: tuple[Lane, ...] = get_args(Lane)


@dataclass(frozen=True)
class Consumer:
    service: ServiceName
    event: type[Event]
    lane: Lane

    @property
    def name(self) -> str:
        return f"{self.service}-{self.event.name.replace('.', '-')}-{self.lane}"

    @property
    def subject(self) -> str:
        return f"sf.{self.lane}.{self.event.name}.*"


def lane_of(lineage: str) -> Lane:
    return "main" if lineage == "default" else "side"


def subject_of(event: Event, service: ServiceName) -> str:
    return f"sf.{lane_of(event.lineage)}.{event.name}.{service}"


def inbox_of(service: ServiceName) -> str:
    return f"_INBOX_{service}"


def consumers_of(service: ServiceName) -> list[Consumer]:
    received = [event for event in EVENTS if service in event.receivers]
    return [Consumer(service, event, lane) for event in received for lane in LANES]


def may_publish(service: ServiceName) -> list[str]:
    own = [event for event in EVENTS if service in (event.sender, *event.receivers)]
    allowed = [f"sf.*.{event.name}.{service}" for event in own]
    for consumer in consumers_of(service):
        allowed += [
            f"$JS.API.CONSUMER.INFO.{STREAM}.{consumer.name}",
            f"$JS.API.CONSUMER.MSG.NEXT.{STREAM}.{consumer.name}",
            f"$JS.ACK.{STREAM}.{consumer.name}.>",
            # Newer servers put a domain and an account's hash before the stream.
            f"$JS.ACK.*.*.{STREAM}.{consumer.name}.>",
        ]
    return allowed


def may_subscribe(service: ServiceName) -> list[str]:
    return [f"{inbox_of(service)}.>"]
