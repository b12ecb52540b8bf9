"""A worker moves the task on, and the server that took the webhook sends the news."""

import pytest
from support.a2a_sdk import Official, message, receiving, state
from support.cluster import task
from support.servers import running

from callwright.server.app import create_app

pytestmark = pytest.mark.cluster


def test_a_workers_progress_notifies(site, tmp_path, monkeypatch):
    monkeypatch.setenv("CALLWRIGHT_HOME", str(tmp_path / "home"))
    site.worker()
    app = create_app(site.agent, temporal=site.temporal, webhook_hosts="127.0.0.1")
    with receiving() as receiver, running(app) as url:
        client, config = Official(f"{url}/a2a/{site.name}"), receiver.config()
        client.send(message(task("pay a")), polling=True, push_notification_config=config)
        (asking,) = receiver.tasks(1)
        Official(f"{site.replica()}/a2a/{site.name}").send(message("yes", task_id=asking.id))
        assert [*map(state, receiver.tasks(2))] == ["input_required", "completed"]
    assert len([*tmp_path.glob("home/.callwright-keys/webhooks/*.db")]) == 1
