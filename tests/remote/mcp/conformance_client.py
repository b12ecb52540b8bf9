"""The client that the conformance suite runs, once for each scenario.

`conformance_client.py HOME` prints a port and plays the scenarios that are sent to it, so that the
SDK is imported once. `conformance_client.py PORT URL` sends it one.
"""

import json
import os
import socket
import sys


def hand_over(port, url):
    scenario = os.environ["MCP_CONFORMANCE_SCENARIO"]
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    with socket.create_connection(("127.0.0.1", int(port))) as line:
        line.sendall(json.dumps([scenario, url, context]).encode() + b"\n")
        sys.exit(json.loads(line.makefile().readline()))


def calls(scenario, tools, context):
    match scenario:
        case "tools_call":
            return [("add_numbers", {"a": 3, "b": 5})]
        case "http-custom-headers":
            return [(each["name"], each["arguments"]) for each in context["toolCalls"]]
        case "http-standard-headers":
            return [
                (name, {"uri": "file:///path/to/file%20name.txt"} if "read" in name else {})
                for name in tools
            ]
        case "json-schema-ref-no-deref" | "initialize" | "request-metadata":
            return []
    return [(name, {}) for name in tools]


def oauth_for(scenario, url, context):
    import httpx2

    if scenario == "auth/basic-cimd":
        return {"clientMetadataUrl": "https://conformance-test.local/client-metadata.json"}
    if "client_secret" not in context:
        return {}
    # Whoever registered the client knows where.
    about = httpx2.get(url.replace("/mcp", "/.well-known/oauth-protected-resource/mcp")).json()
    given = {name: context[name] for name in ("client_id", "client_secret")}
    grant = "client_credentials" if "client-credentials" in scenario else "authorization_code"
    return given | {"issuer": about["authorization_servers"][0], "grant": grant}


async def play(scenario, url, context):
    from callwright.remote.mcp import MCP
    from callwright.tools.context import ToolContext
    from callwright.tools.questions import Question, Reply

    # A name of its own, since ports come round again and sign-ins are kept.
    entry = {"url": url, "oauth": oauth_for(scenario, url, context)}
    async with MCP({os.urandom(4).hex(): entry}) as mcp:
        tools = {tool.name: tool for tool in await mcp.list_tools()}
        waiting = [(*call, None) for call in calls(scenario, tools, context)]
        for name, arguments, reply in waiting:
            try:
                await tools[name].function(ToolContext(reply=reply), **arguments)
            except Question as asked:  # Answered after the other calls, as a person would.
                choices = asked.arguments["choices"]
                answer = "Skip" if "default" in scenario else choices[0]
                waiting.append((name, arguments, Reply(asked.state, answer, False)))
        if scenario == "http-standard-headers":
            for prompt in await mcp.aprompts():
                await mcp.aprompt(prompt.name)


def serve(home):
    import asyncio
    import webbrowser

    import httpx2

    from callwright.remote.mcp import oauth

    os.environ["CALLWRIGHT_HOME"] = home
    oauth.at_terminal = lambda: True
    webbrowser.open = lambda url: httpx2.get(url, follow_redirects=True, trust_env=False)

    async def main():
        turn = asyncio.Lock()  # One scenario times the client's retry.

        async def answer(reader, writer):
            failure = None
            try:
                async with turn:
                    await play(*json.loads(await reader.readline()))
            except Exception as error:
                failure = repr(error)
            writer.write(json.dumps(failure).encode() + b"\n")
            writer.close()

        server = await asyncio.start_server(answer, "127.0.0.1", 0)
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()

    asyncio.run(main())


hand_over(*sys.argv[1:]) if sys.argv[2:] else serve(sys.argv[1])
