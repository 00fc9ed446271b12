"""What the Python hosts share. Importing it ends the process if that reaches beyond loopback."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager


def loopback_only(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("localhost", "127.0.0.1", "::1"):
        print(f"A peer tried to reach {host}.", file=sys.stderr)
        os._exit(70)


sys.addaudithook(loopback_only)

from mcp import ClientSession, StdioServerParameters  # noqa: E402
from mcp.client.stdio import stdio_client  # noqa: E402


@asynccontextmanager
async def desk(command):
    """Gives a function that calls a tool, and raises its error as the frameworks' MCP adapters do."""
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()

        async def call(tool, title):
            result = await session.call_tool(tool, {"title": title})
            if result.isError:
                raise ConnectionError(result.content[0].text)
            return result.content[0].text

        yield call


def main(*frameworks):
    """Each argument is a server's command. Prints a line of JSON for each, with what each framework said."""

    async def run():
        for command in sys.argv[1:]:
            async with desk(json.loads(command)) as call:
                print(json.dumps({each.__name__: await each(call) for each in frameworks}))

    asyncio.run(run())
