"""Replays news through a real stack while breaking it, then checks that nothing was lost.

python -m signalforge_lab.faults FAULTS [SEED [KIND...]]
"""

import asyncio
import collections
import contextlib
import random
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import httpx
import nats
import psutil

from signalforge import needs
from signalforge.supervisor.link import Link
from signalforge_lab.enclosure import Enclosure
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared import subjects

KILLS = (
    "collector",
    "curator",
    "editor",
    "validator",
    "reader",
    "owner",
    "supervisor",
    "template",
    "postgres",
    "nats",
)
KINDS = (*KILLS, "wipe", "duplicate", "malformed")
# These last a while and then pass. "freeze" stops one process, and "sleep" stops them all.
SPELLS = ("freeze", "sleep", "full-disk", "no-network")
_SPELL_SECONDS = (2, 25)  # from less than every lease to more than the longest
_PATIENCE_SECONDS = 240
_DAYS, _ITEMS_A_DAY = 12, 60


def run(
    home: TrialHome,
    faults: Sequence[str],
    chance: random.Random,
    enclosure: Enclosure | None = None,
) -> int:
    """Return how many replays it took to fit the faults in. Raises if one went wrong.

    Spells need the home to lie in an enclosure.
    """
    waiting, replays = collections.deque(faults), 0
    with home.up() as reader:
        while waiting:
            if (replays := replays + 1) > len(faults):
                raise AssertionError(f"The fault {waiting[0]} could not be injected")
            lineage, lines = f"faults-{replays}", list(news.days(_DAYS, _ITEMS_A_DAY, seed=replays))
            file = home.write_lines("news.jsonl", lines)
            disk_was_full = False
            with home.started("replay", file, "--lineage", lineage) as replay:
                time.sleep(2)
                deadline = time.monotonic() + _PATIENCE_SECONDS
                while waiting and replay.poll() is None and time.monotonic() < deadline:
                    if _inject(home, waiting[0], chance, enclosure):
                        disk_was_full |= waiting.popleft() == "full-disk"
                        deadline = time.monotonic() + _PATIENCE_SECONDS
                    time.sleep(chance.uniform(0.1, 2))
                if replay.wait(_PATIENCE_SECONDS) and not disk_was_full:
                    raise AssertionError((home.path / "stderr.txt").read_text()[-2000:])
            if replay.returncode:  # a command stops at a full disk, and its user runs it again
                home.output("replay", file, "--lineage", lineage)
            _verify(home, lineage, [line["id"] for line in lines])
        # This fails if `up`, which alone asks for the reader, has not survived.
        with httpx.Client(transport=httpx.HTTPTransport(retries=6)) as client:
            client.get(f"{reader}/healthz").raise_for_status()
    return replays


def _verify(home: TrialHome, lineage: str, sent: list[str]) -> None:
    decisions = home.export("decisions", lineage)
    decided = [each["external_id"] for each in decisions if each["outcome"] != "failed"]
    in_stories = [each["item_id"] for each in decisions if each["story_id"]]
    entered = [each["item_id"] for each in home.export("ledger", lineage)]
    dates = [each["date"] for each in home.export("briefs", lineage)]
    if sorted(decided) != sorted(sent) or sorted(entered) != sorted(in_stories):
        raise AssertionError(f"{len(sent)} items, {len(decided)} decisions, {len(entered)} entries")
    if len(dates) != _DAYS or len(set(dates)) != _DAYS:
        raise AssertionError(f"The briefs are dated {dates}")


def _inject(
    home: TrialHome, fault: str, chance: random.Random, enclosure: Enclosure | None
) -> bool:
    """False if what it would strike is down at the moment."""
    if fault in SPELLS:
        assert enclosure
        with _spell(home, fault, chance, enclosure):
            time.sleep(chance.uniform(*_SPELL_SECONDS))
        return True
    if not (process := home.process(fault if fault in KILLS else "nats")):
        return False
    with contextlib.suppress(psutil.Error, OSError, nats.errors.Error):
        if fault in ("duplicate", "malformed"):
            return asyncio.run(_resend(home, chance, spoil=fault == "malformed"))
        if fault == "wipe":
            config = Path(process.cmdline()[process.cmdline().index("--config") + 1])
            process.suspend()
            for store in list(config.parent.rglob("jetstream")):
                shutil.rmtree(store, ignore_errors=True)
        process.kill()
        return True
    return False


def _spell(
    home: TrialHome, fault: str, chance: random.Random, enclosure: Enclosure
) -> contextlib.AbstractContextManager[None]:
    if fault == "full-disk":
        return enclosure.disk_full()
    if fault == "no-network":
        return enclosure.network_down()
    if fault == "sleep":
        return _frozen(home.processes())
    running = [process for name in KILLS if (process := home.process(name))]
    return _frozen(chance.sample(running, min(1, len(running))))


@contextlib.contextmanager
def _frozen(processes: Sequence[psutil.Process]) -> Iterator[None]:
    def signal_all(number: signal.Signals) -> None:
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    try:
        signal_all(signal.SIGSTOP)
        yield
    finally:
        signal_all(signal.SIGCONT)


async def _resend(home: TrialHome, chance: random.Random, *, spoil: bool) -> bool:
    link = Link(home.home, needs.of(home.home, ["validator"]))
    async with link.held():
        url = link.report.nats_url
    if not url:
        return False
    url = home.home.credentials.nats_admin_url(url)
    async with await nats.connect(url, max_reconnect_attempts=1) as client:
        stream = client.jetstream()
        state = (await stream.stream_info(subjects.STREAM)).state
        if not state.messages:
            return False
        message = await stream.get_msg(
            subjects.STREAM, chance.randint(state.first_seq, state.last_seq)
        )
        await stream.publish(message.subject or "", b'{"half' if spoil else message.data or b"")
    return True


def schedule(count: int, chance: random.Random, kinds: Sequence[str] = KINDS) -> list[str]:
    """Every kind equally often, in a seeded order."""
    return chance.sample([kinds[n % len(kinds)] for n in range(count)], count)


def main() -> None:
    Enclosure.restart_inside()
    total, seeded = int(sys.argv[1]), random.Random(int(sys.argv[2]) if sys.argv[2:] else 0)
    faults = schedule(total, seeded, sys.argv[3:] or (*KINDS, *SPELLS))
    with (
        tempfile.TemporaryDirectory(prefix="faults-") as disk,
        Enclosure.at(Path(disk)) as enclosure,
    ):
        home = TrialHome(enclosure.folder / "home")
        home.configure('[curator]\nembedding_model = "none"')
        try:
            taken = run(home, faults, seeded, enclosure)
        except BaseException:
            kept = shutil.copytree(home.path, f"{disk}-failed")
            print(f"A copy of the home is at {kept}", file=sys.stderr)
            raise
    print(f"{total} faults in {taken} replays: every item decided once, and one brief a date.")


if __name__ == "__main__":
    main()
