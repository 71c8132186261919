"""Both transports, through the SDK's own client, in the 2026 protocol and the one before it."""

import asyncio
import base64
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from tests.server import plugin
from tests.server.conftest import bearer

both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@asynccontextmanager
async def over_http(server, mode="auto"):
    async with (
        httpx2.AsyncClient(headers=bearer(server.key), timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def tools_of(client):
    return {tool.name: tool for tool in (await client.list_tools()).tools}


@both_protocols
async def test_commands_are_tools_that_act_for_the_key(server, client, mode):
    async with over_http(server, mode) as mcp:
        tools = await tools_of(mcp)
        assert list(tools) == server.app.registry.names()
        assert tools["shout"].input_schema["properties"]["times"]["maximum"] == 5
        result = await mcp.call_tool("shout", {"text": "hi", "times": 2})
        assert (result.content[0].text, result.structured_content["length"]) == ("HI!!", 4)

        file = {"name": "a.bin", "data": base64.b64encode(b"abc").decode()}
        result = await mcp.call_tool("mirror", {"file": file})
        assert base64.b64decode(result.content[-1].resource.blob) == b"cba"

        result = await mcp.call_tool("shout", {"text": "hi", "times": 9})
        assert (result.is_error, "`times`" in result.content[0].text) == (True, True)
        with pytest.raises(MCPError, match="Did you mean /shout"):
            await mcp.call_tool("shuot", {})
    assert [entry["command"] for entry in client.get("/v1/history").json()["entries"]] == ["mirror", "shout"]


async def test_erasing_is_marked_and_must_be_confirmed(server, client):
    async with over_http(server) as mcp:
        tools = await tools_of(mcp)
        hints = [tools[name].annotations.destructive_hint for name in ("shout", "style", "forget")]
        assert hints == [False, None, True]
        await mcp.call_tool("shout", {"text": "hi"})
        assert (await mcp.call_tool("forget")).is_error
        assert client.get("/v1/history").json()["entries"]
        assert not (await mcp.call_tool("forget", {"confirm_erasure": True})).is_error
        assert not client.get("/v1/history").json()["entries"]


@both_protocols
async def test_progress_is_reported_and_only_rises(server, mode):
    reports = []

    async def listen(progress, total, message):
        reports.append((progress, total, message))
        if len(reports) == 2:
            plugin.release.set()

    async with over_http(server, mode) as mcp:
        assert (await mcp.call_tool("hold", progress_callback=listen)).content[0].text == "Released."
    assert reports[0] == (1, 2, "Holding")
    assert reports[1][0] > 1


async def test_a_cancelled_call_stops_its_job(server):
    async with over_http(server) as mcp:
        call = asyncio.create_task(mcp.call_tool("hold"))
        assert await asyncio.to_thread(plugin.started.wait, 30)
        call.cancel()
        assert await asyncio.to_thread(plugin.stopped.wait, 30)


async def test_a_subscriber_hears_of_a_change(server):
    async with over_http(server) as mcp, mcp.listen(tools_list_changed=True) as changes:
        server.offer("mirror")
        await asyncio.wait_for(anext(aiter(changes)), 30)
        assert "shout" not in await tools_of(mcp)


@both_protocols
async def test_stdio_serves_the_built_in_commands(config, mode):
    program = StdioServerParameters(command=sys.executable, args=["-m", "bot", "mcp"], env=dict(os.environ))
    async with Client(program, mode=mode) as mcp:
        assert "predict" in await tools_of(mcp)
        result = await mcp.call_tool("predict", {"text": "Thank you so", "method": "kneser-ney"})
        assert len(result.structured_content["words"]) == 3


async def test_stdio_announces_a_dropped_in_plugin(config):
    changed = asyncio.Event()

    async def on_message(message):
        if isinstance(message, types.ToolListChangedNotification):
            changed.set()

    (folder := config.data_dir / "plugins").mkdir(parents=True)
    program = StdioServerParameters(command=sys.executable, args=["-m", "bot", "mcp"], env=dict(os.environ))
    async with Client(program, mode="legacy", message_handler=on_message) as mcp:
        assert "wave" not in await tools_of(mcp)
        (folder / "wave.py").write_text(
            "from bot.plugin import Reply, command\n"
            "print('not for the wire')\n"
            "@command()\n"
            "def wave(): return Reply('o/')\n"
        )
        await asyncio.wait_for(changed.wait(), 60)
        assert (await mcp.call_tool("wave")).content[0].text == "o/"
