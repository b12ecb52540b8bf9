"""`callwright cluster`, and reaching a Temporal that is guarded or absent."""

import asyncio
import os
import re
import ssl
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx
import pytest
import trustme
from support.cluster import AGENT_FILE, CALLWRIGHT, task
from support.waiting import wait_for

from callwright import background
from callwright.cluster import Cluster, Worker
from callwright.cluster.local import accepts, free_port
from callwright.errors import ConfigError

pytestmark = pytest.mark.cluster


def test_one_command_starts_everything_and_stops_it(site, tmp_path):
    port, data = free_port(), tmp_path / "数据 folder"
    flags = ["--port", str(port), "--data", str(data)]
    cluster = site.spawn("cluster", f"{AGENT_FILE}:agent", *flags, ready=partial(accepts, port))
    site.callback(cluster.stop)
    wait_for(lambda: "callwright worker" in cluster.log.read_text())
    pid = cluster.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    assert len(children) == 5

    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
        assert "<html" in http.get("/").text
        body = {"model": site.name, "messages": [{"role": "user", "content": task("send a")}]}
        reply = http.post("/v1/chat/completions", json=body).json()
    assert reply["choices"][0]["message"]["content"] == "完成: did a"
    assert str(site.doer("a")) in children and site.journal.runs() == []
    (url,) = re.findall(r"--journal '(.*)' --temporal", cluster.log.read_text())
    listed = subprocess.check_output([*CALLWRIGHT, "runs", "--journal", url], text=True)
    assert reply["callwright"]["run_id"] in listed

    cluster.stop()
    assert cluster.process.returncode == 0
    assert not [child for child in children if os.path.exists(f"/proc/{child}")]


def test_a_wrong_address_or_namespace_is_explained(site, monkeypatch):
    def failure(address):
        with pytest.raises(ConfigError, match="TEMPORAL_NAMESPACE") as raised:
            asyncio.run(Worker(site.agent, temporal=address).run())
        return str(raised.value)

    assert "refused" in failure(f"127.0.0.1:{free_port()}")
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "absent")
    assert "absent is not found" in failure(site.temporal)


def test_tls_and_a_client_certificate_come_from_the_environment(site, monkeypatch, tmp_path):
    authority = trustme.CA()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.verify_mode = ssl.CERT_REQUIRED
    tls.set_alpn_protocols(["h2"])
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(tls)
    client = authority.issue_cert("worker.test")
    files = {
        "SERVER_CA_CERT": authority.cert_pem,
        "CLIENT_CERT": client.cert_chain_pems[0],
        "CLIENT_KEY": client.private_key_pem,
    }
    for name, pem in files.items():
        pem.write_to_path(tmp_path / name)
        monkeypatch.setenv(f"TEMPORAL_TLS_{name}_PATH", str(tmp_path / name))

    async def pipe(reader, writer):
        with suppress(OSError):
            while chunk := await reader.read(65536):
                writer.write(chunk)
        writer.close()

    async def gateway(reader, writer):
        inner_reader, inner_writer = await asyncio.open_connection(*site.temporal.split(":"))
        with suppress(asyncio.CancelledError):
            await asyncio.gather(pipe(reader, inner_writer), pipe(inner_reader, writer))

    async def scenario():
        server = await asyncio.start_server(gateway, "127.0.0.1", 0, ssl=tls)
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with Cluster(site.agent, temporal=address) as cluster:
            run_id = await cluster.submit(task("send a"))
        server.close()
        return run_id

    run_id = asyncio.run(scenario())
    for name in files:
        monkeypatch.delenv(f"TEMPORAL_TLS_{name}_PATH")
    assert background.wait(site.workflow(run_id).describe()).task_queue.endswith(site.name)
