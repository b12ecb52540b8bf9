"""A script and its calls in the chat and in the waterfall."""

import pytest
from playwright.sync_api import expect
from support.browser import png, press, say
from support.scripts import Post

from callwright import Media, ToolError
from callwright.testing import Call

pytestmark = pytest.mark.external

SCRIPT = """for n in range(30):  # <b>\u202e
    try: check(n)
    except RuntimeError: send('ann')
print('<i>done')"""


def check(n: int):
    if n == 25:
        raise ToolError("Not this one.")
    return Media.of(png(8, 8), "image/png") if n == 28 else n


def test_a_script_with_many_calls_and_an_approval(serve, visit):
    post, script = Post(approval=True), [Call("run_code", {"code": SCRIPT}), "Sent."]
    page = visit(serve(script, tools=[check, post.send], strategy="code").url)
    say(page, "go")
    calls = page.get_by_role("group", name="Calls that the script made")
    expect(calls.locator(".approval h2")).to_have_text("Allow send?")
    page.reload()
    expect(page.locator(".numbered")).to_have_text(
        SCRIPT.replace("\u202e", "\\u{202e}").split("\n")
    )
    expect(page.locator(".numbered .hljs-keyword").first).to_have_text("for")
    press(calls, "Approve")

    expect(page.locator(".output pre")).to_contain_text("<i>done")
    briefs = [f"n: {n}" for n in range(30)]
    briefs.insert(26, "to: ann")
    expect(calls.locator(".brief")).to_have_text([*briefs[:20], "n: 25", "to: ann", "n: 28"])
    expect(page.locator(".picture")).to_have_count(1)
    press(calls, "Show more calls (8 not shown)")
    expect(calls.locator(".brief")).to_have_text(briefs)
    assert post.sent == ["ann"]

    page.get_by_role("link", name="View run").click()
    expect(page.locator(".step.tool .label[style*='--depth: 1']")).to_have_count(31)
    page.locator(".step.model").first.click()
    expect(page.locator(".message summary").nth(-2)).to_have_text("toolsrun_code")
    expect(page.locator(".message summary").last).to_have_text("functions in run_codecheck, send")
