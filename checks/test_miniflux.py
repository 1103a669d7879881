from signalforge_lab import miniflux
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.database.connections import connect


async def test_a_real_miniflux_is_paged_and_followed(watch, server, tmp_path, monkeypatch):
    entries = [{"title": f"Entry {n}", "link": f"https://paper.example/{n}"} for n in range(131)]
    server.routes["/feed"] = rss(entries[:130])
    with miniflux.running(tmp_path / "miniflux") as api:
        feed = api.post(
            "/v1/feeds", json={"feed_url": f"{server.url}/feed", "category_id": 1}
        ).json()
        add_key = "INSERT INTO api_keys (user_id, token, description) VALUES (1, 'dummy', 'trial')"
        async with connect(miniflux.database_url(tmp_path / "miniflux")) as database:
            await database.execute(add_key)
        monkeypatch.setenv("MINIFLUX_API_KEY", "dummy")
        watch.sources({"kind": "miniflux", "url": str(api.base_url)}, max_age_days=3)
        assert len(await watch.titles()) == 130
        server.routes["/feed"] = rss(entries)
        api.put(f"/v1/feeds/{feed['feed_id']}/refresh").raise_for_status()
        assert (await watch.titles())[130:] == ["Entry 130"]
        monkeypatch.setenv("MINIFLUX_API_KEY", "wrong")
        assert "did not accept the key" in await watch.error()
