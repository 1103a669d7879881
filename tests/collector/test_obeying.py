"""The owner's commands that change the watchlist."""

import base64

from signalforge_collector.obeying import Obeying
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.config.loading import load
from signalforge_shared.domain import commands
from signalforge_shared.rendering import phrases


async def test_each_outcome_is_in_the_owner_s_language(web, server, tmp_path):
    file = tmp_path / "signalforge.toml"
    file.write_text("")
    server.routes["/feed"] = rss([{"title": "Ferry is sold", "link": f"{server.url}/ferry"}])
    url = f"{server.url}/feed"

    async def outcome(command):
        obeying = Obeying(LiveSettings(file), web)
        return await obeying.apply(None, "default", command, phrases.of("zh-Hant"))

    assert await outcome(commands.AddSource(url=url, name="港報")) == "已新增 港報。"
    assert await outcome(commands.AddSource(url=url, name="港報")) == "港報 已在清單中。"
    opml = base64.b64encode(f'<opml><body><outline xmlUrl="{url}"/></body></opml>'.encode())
    imported = await outcome(commands.ImportSources(opml=opml))
    assert imported == "檔案中有 1 個訂閱源，其中 0 個是新的。"
    (source_id,) = load(file).watchlist
    assert (await outcome(commands.RemoveSource(source_id=source_id))).startswith("已移除 港報")
