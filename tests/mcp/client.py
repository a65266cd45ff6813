"""Writes a note and searches for it with the official MCP client library.

Usage: client.py DAYBOOK MODE WORD
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import Implementation, TextContent


async def call(client: Client, tool: str, arguments: dict[str, str]) -> str:
    result = await client.call_tool(tool, arguments)
    text = "".join(part.text for part in result.content if isinstance(part, TextContent))
    assert not result.is_error, text
    return text


async def main(daybook: str, mode: str, word: str) -> None:
    server = StdioServerParameters(command=daybook, args=["mcp"], env=dict(os.environ))
    async with Client(server, mode=mode, client_info=Implementation(name="python", version="1")) as client:
        told = {
            "version": client.protocol_version,
            "tools": len((await client.list_tools()).tools),
            "written": json.loads(await call(client, "remember", {"type": "decision", "summary": f"Keep the {word}"})),
            "found": await call(client, "search", {"query": word}),
        }
    print(json.dumps(told))


asyncio.run(main(*sys.argv[1:]))
