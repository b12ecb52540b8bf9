"""A model that costs next to nothing, so that the clients are what is measured.

"Take N steps." gets N - 1 streamed calls and then a streamed answer. A base URL that holds
/slow/ answers after 100 ms. It prints its port, and serves until standard input closes.
"""

import asyncio
import json
import re
import sys


def chunk(delta=None, finish=None, **more):
    choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "bench"}
    return f"data: {json.dumps(head | {'choices': choices} | more)}\n\n"


def stream(deltas, finish):
    usage = {"prompt_tokens": 500, "completion_tokens": 20, "total_tokens": 520}
    events = [*map(chunk, deltas), chunk({}, finish), chunk(usage=usage), "data: [DONE]\n\n"]
    return "".join(events).encode()


def piece(**call):
    return {"tool_calls": [{"index": 0, **call}]}


OPENING = piece(id="call_$N", type="function", function={"name": "get_weather", "arguments": ""})
ARGUMENTS = ('{"city": ', '"City $N", ', '"days": 2}')
CALL = stream(
    [{"role": "assistant", **OPENING}, *(piece(function={"arguments": a}) for a in ARGUMENTS)],
    "tool_calls",
)
WORDS = re.findall(r" ?\S+", "That took $N steps, and it is sunny everywhere.")
ANSWER = stream([{"role": "assistant", "content": ""}, *({"content": w} for w in WORDS)], "stop")
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: %d\r\n\r\n"


async def serve(reader, writer):
    try:
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            assert re.search(rb'"stream": ?true', body) and b"book_hotel" in body
            step = body.count(b"light wind") + 1
            last = step == int(re.search(rb"Take (\d+) steps", body)[1])
            reply = (ANSWER if last else CALL).replace(b"$N", b"%d" % step)
            if b"/slow/" in head:
                await asyncio.sleep(0.1)
            writer.write(HEAD % len(reply) + reply)
    except (asyncio.IncompleteReadError, ConnectionError):
        pass
    finally:
        writer.close()


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main())
