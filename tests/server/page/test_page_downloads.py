"""A download is the file as it was made, whatever has been written there since."""

import pytest
from playwright.sync_api import expect
from support.browser import press, say
from support.owners import TOKENS

from callwright import ToolContext
from callwright.testing import Call

pytestmark = pytest.mark.external


def reporter(request):
    last = request.messages[-1]
    return Call("report", {"text": last["content"]}) if last["role"] == "user" else "Done."


def ask(page, text, turns):
    say(page, text)
    expect(page.locator(".markdown")).to_have_text(["Done."] * turns)
    expect(page.get_by_role("button", name="Stop", exact=True)).to_have_count(0)


def downloads(page, count):
    buttons = page.get_by_role("button", name="报告.txt", exact=True)
    expect(buttons).to_have_count(count)
    texts = []
    for button in buttons.all():
        with page.expect_download() as download:
            button.click()
        texts.append(download.value.path().read_text("utf-8"))
    return texts


def test_each_turn_and_each_owner_downloads_what_was_made_for_it(serve, visit, tmp_path):
    path = tmp_path / "报告.txt"

    def report(text: str, context: ToolContext) -> str:
        path.write_text(text, "utf-8")
        context.made_file(path)
        return "saved"

    site = serve(reporter, tools=[report], tokens=TOKENS)
    ann, bo = visit(site.url), visit(site.url)
    for page, token in zip((ann, bo), TOKENS.values(), strict=True):
        page.get_by_label("Access token").fill(token)
        press(page, "Sign in")
    ask(ann, "第一稿", 1)
    ask(ann, "第二稿", 2)
    ask(bo, "Bo's pay", 1)
    assert path.read_text("utf-8") == "Bo's pay"
    assert downloads(ann, 2) == ["第一稿", "第二稿"]

    path.unlink()
    ann.reload()
    assert (downloads(ann, 2), downloads(bo, 1)) == (["第一稿", "第二稿"], ["Bo's pay"])
