"""Replays news through a real stack while breaking it, then checks that nothing was lost.

python -m signalforge_lab.faults FAULTS [SEED]
"""

import asyncio
import collections
import contextlib
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import httpx
import nats
import psutil

from signalforge import needs
from signalforge.supervisor.link import Link
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared import subjects

KILLS = ("collector", "curator", "editor", "validator", "reader", "supervisor", "postgres", "nats")
KINDS = (*KILLS, "wipe", "duplicate", "malformed")
_PATIENCE_SECONDS = 240
_DAYS, _ITEMS_A_DAY = 12, 60


def run(home: TrialHome, faults: Sequence[str], chance: random.Random) -> int:
    """Return how many replays it took to fit the faults in. Raises if one went wrong."""
    waiting, replays = collections.deque(faults), 0
    with home.up() as reader:
        while waiting:
            if (replays := replays + 1) > len(faults):
                raise AssertionError(f"The fault {waiting[0]} could not be injected")
            lineage, lines = f"faults-{replays}", list(news.days(_DAYS, _ITEMS_A_DAY, seed=replays))
            file = home.write_lines("news.jsonl", lines)
            with home.started("replay", file, "--lineage", lineage) as replay:
                time.sleep(2)
                deadline = time.monotonic() + _PATIENCE_SECONDS
                while waiting and replay.poll() is None and time.monotonic() < deadline:
                    if _inject(home, waiting[0], chance):
                        waiting.popleft()
                        deadline = time.monotonic() + _PATIENCE_SECONDS
                    time.sleep(chance.uniform(0.1, 2))
                if replay.wait(_PATIENCE_SECONDS):
                    raise AssertionError((home.path / "stderr.txt").read_text()[-2000:])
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


def _inject(home: TrialHome, fault: str, chance: random.Random) -> bool:
    """False if what it would strike is down at the moment."""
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


def schedule(count: int, chance: random.Random) -> list[str]:
    """Every kind equally often, in a seeded order."""
    return chance.sample([KINDS[n % len(KINDS)] for n in range(count)], count)


if __name__ == "__main__":
    total, seeded = int(sys.argv[1]), random.Random(int(sys.argv[2]) if sys.argv[2:] else 0)
    trial = TrialHome(Path(tempfile.mkdtemp(prefix="faults-")))
    trial.configure('[curator]\nembedding_model = "none"')
    print(f"The home is {trial.path}. It stays if the run fails.", flush=True)
    taken = run(trial, schedule(total, seeded), seeded)
    print(f"{total} faults in {taken} replays: every item decided once, and one brief a date.")
    shutil.rmtree(trial.path)
