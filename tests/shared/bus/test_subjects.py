import asyncio

import nats

from signalforge_shared import subjects


async def test_a_service_may_acknowledge_in_both_forms_and_only_for_itself(backend):
    own, others = (subjects.consumers_of(name)[0].name for name in ("editor", "validator"))
    refused = asyncio.Queue()
    async with await nats.connect(await backend.nats_url("editor"), error_cb=refused.put) as client:
        await client.publish(f"$JS.ACK.{subjects.STREAM}.{own}.1.1.1.1.0")
        for consumer in (own, others):
            await client.publish(f"$JS.ACK._.hash.{subjects.STREAM}.{consumer}.1.1.1.1.0")
        assert others in str(await asyncio.wait_for(refused.get(), 30))
