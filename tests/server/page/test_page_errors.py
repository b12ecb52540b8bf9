"""Errors are in the page's language, say what to do there, and hold no Python names."""

import io
import re
import sys
from dataclasses import dataclass

import pypdf
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.agents import serving
from support.browser import Relay, attach, held_reply, png
from support.servers import running

from callwright import Agent, Hooks, ToolContext, tool
from callwright.errors import JournalError
from callwright.journal.base import busy
from callwright.server import access, create_app
from callwright.server.page import problems
from callwright.testing import Call, Failure, Reply

pytestmark = pytest.mark.external

PYTHON = re.compile(r"[a-z]Error|Model\(|\w=|takeover|api_key|pip install|Failed to fetch|Router")
NGINX = "<html><body><h1>Bad Gateway</h1><hr>nginx</body></html>"


@dataclass
class Reader:
    """A person who reads one language. Each pair of words is English, then Chinese."""

    visit: object
    locale: str

    def open(self, url):
        self.page = self.visit(url, locale=self.locale)
        return self.page

    def pick(self, english, chinese):
        return chinese if self.locale == "zh-CN" else english

    def say(self, text):
        self.page.locator(".composer textarea").fill(text)
        self.page.locator(".composer textarea").press("Enter")

    def press(self, *names):
        self.page.get_by_role("button", name=self.pick(*names), exact=True).click()

    def reads(self, selector, *words, also=""):
        """`also` is what is not translated: a name, or the service's own words."""
        element = self.page.locator(selector).last
        expect(element).to_contain_text(self.pick(*words))
        text = element.inner_text()
        assert also in text and not PYTHON.search(text), text
        foreign = self.pick(r"[\u4e00-\u9fff]", r"[a-z]+ [a-z]+")
        assert not re.search(foreign, text.replace(also, "") if also else text), text


@pytest.fixture(params=["en-GB", "zh-CN"])
def reader(request, visit):
    return Reader(visit, request.param)


@tool(approval=True)
def pay() -> str:
    return "paid"


def scan(password=None):
    Image.new("RGB", (60, 60), "grey").save(plain := io.BytesIO(), "PDF")
    writer = pypdf.PdfWriter(plain)
    if password:
        writer.encrypt(password)
    writer.write(written := io.BytesIO())
    return written.getvalue()


@pytest.fixture(autouse=True)
def nothing_logged_yet():
    """A cause is logged once a minute, and each language's test meets the same ones."""
    problems._log.cache_clear()


def test_a_refused_file_is_named_with_its_remedy(serve, reader, monkeypatch, caplog):
    for missing in ("rapidocr.main", "xlrd"):
        monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.setattr("callwright.tools.documents.limits.MAX_CHARACTERS", 1000)
    site = serve([])
    page = reader.open(site.url)
    for name, data, *words in (
        ("空 R&D.txt", b"", "is empty", "是空文件"),
        ("合同.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx", "另存为 .docx"),
        ("old.docx", b"\xd0\xcf\x11\xe0", "old Office format", "旧版 Office"),
        ("cut.docx", b"PK\3\4", "is damaged", "已损坏"),
        ("locked.pdf", scan("secret"), "is encrypted", "已加密"),
        ("cut.pdf", scan()[:200], "is damaged", "已损坏"),
        ("scan.pdf", scan(), "has no OCR", "没有文字识别"),
        ("sheet.xls", b"\xd0\xcf\x11\xe0", "not set up to read", "缺少读取"),
        ("noise.csv", bytes(range(256)), "Save it as UTF-8", "另存为 UTF-8"),
        ("long.txt", b"x" * 1001, "Split it", "请拆分"),
    ):
        attach(page, name, data)
        reader.say("Read this")
        expect(page.locator(".composer .problem")).to_contain_text(name)
        reader.reads(".composer .problem", *words, also=name)
        expect(page.locator(".composer textarea")).to_have_value("Read this")
        reader.press(f"Remove {name}", f"移除 {name}")
    assert site.model.requests == [] and "'ocr' extra" in caplog.text


def test_a_failed_run_says_why_in_the_chat_and_on_its_page(serve, reader):
    cases = [
        (Failure(401, "Incorrect key provided"), "refused the key", "密钥未通过"),
        (Failure(402, "Insufficient Balance"), "no credit", "余额或额度"),
        (Failure(400, "It has inappropriate content"), "content filter", "审核"),
        (Failure(400, "Images are not supported"), "refused the request", "拒绝了这次请求"),
        (Failure(404, "No such model"), "not available at its address", "模型名称和地址"),
        (Failure(413, "Far too long"), "too long for the model", "长度限制"),
        (Failure(429, "Slow down"), "too many requests", "繁忙"),
        (Failure(503, "We are down"), "Try again shortly", "出现故障"),
        (Reply("A reply of some length", cut=2, reset=True), "broke off", "回复中断"),
    ]
    site = serve([answer for answer, *_ in cases], model={"retries": 0})
    page = reader.open(site.url)
    for answer, *words in cases:
        said = getattr(answer, "message", "")
        page.get_by_role("link", name=reader.pick("New chat", "新对话")).click()
        expect(page.locator(".turn")).to_have_count(0)
        reader.say("Go")
        reader.reads(".turn .notice.bad", *words, also=said)
        page.get_by_role("link", name=reader.pick("View run", "查看运行")).click()
        reader.reads("header.run .notice.bad", *words, also=said)
        reader.reads(".step.trouble", *words, also=said)


def test_a_picture_that_the_model_cannot_see_is_named(serve, reader):
    page = reader.open(serve([], model={"vision": False}).url)
    attach(page, "猫 1.png", png(4, 4))
    reader.say("What is this?")
    reader.reads(".notice.bad", "describe it in words", "改用文字描述", also="猫 1.png")


def test_a_retry_says_what_happened(serve, reader):
    broken = Reply("A reply of some length", cut=2, reset=True)
    page = reader.open(serve([broken, Failure(429, "Slow down"), "Done."]).url)
    reader.say("Go")
    expect(page.locator(".markdown")).to_have_text("Done.")
    first, second = page.locator(".note summary").all()
    first.click()
    reader.reads(".note[open]", "no complete reply", "没有给出完整的回复")
    second.click()
    reader.reads(".note[open]", "too many requests", "繁忙", also="Slow down")


def test_an_error_in_the_programs_own_code_is_left_to_the_log_and_the_export(serve, reader, caplog):
    async def workflow(run):
        raise KeyError("customer_id")

    page = reader.open(serve([], strategy=workflow).url)
    reader.say("Go")
    reader.reads(".notice.bad", "see the cause in the run's export", "导出这次运行的记录")
    page.get_by_role("link", name=reader.pick("View run", "查看运行")).click()
    with page.expect_download() as download:
        reader.press("Export", "导出")
    assert "customer_id" in download.value.path().read_text(encoding="utf-8")
    assert "customer_id" in caplog.text and "customer_id" not in page.inner_text("body")


def test_a_server_that_cannot_take_a_message_says_why(reader, gates, tmp_path, monkeypatch):
    with serving([held_reply("Half", gates[0])]) as (agent, _):
        other = Agent(agent.setup.models[0], name="poet")
        app = create_app([agent, other], journal=tmp_path / "j.db", max_runs=1)
        with running(app) as url:
            page = reader.open(url)
            reader.say("First")
            expect(page.locator(".markdown")).to_have_text("Half")
            page.get_by_role("link", name=reader.pick("New chat", "新对话")).click()
            expect(page.locator(".turn")).to_have_count(0)
            reader.say("Second")
            reader.reads(".composer .problem", "too busy", "服务器繁忙")
            gates[0].set()

            del app.hosting.setups["poet"]
            page.get_by_label(reader.pick("Agent", "智能体")).select_option("poet")
            reader.say("Second")
            reader.reads(".composer .problem", "is not served", "没有提供智能体", also="poet")

            page.get_by_label(reader.pick("Agent", "智能体")).select_option("agent")
            monkeypatch.setattr(access, "MAX_BODY_BYTES", 5000)
            reader.say("x" * 6000)
            reader.reads(".composer .problem", "fewer or smaller", "单次接收的上限")

            app.hosting.live.closing = True
            reader.say("Second")
            reader.reads(".composer .problem", "shutting down", "正在关闭")


def test_a_server_that_is_set_up_wrongly_logs_the_cause(reader, tmp_path, caplog):
    def context(owner):
        raise LookupError(f"no account for {reader.locale}")

    with serving([]) as (agent, _):
        agent.setup.models[0].hosted = True  # So that it wants a key, and yet is on loopback.
        with running(create_app(agent, journal=tmp_path / "j.db", context=context)) as url:
            reader.open(url)
            reader.say("Go")
            reader.reads(".composer .problem", "No key is set", "还没有配置模型的密钥")
            agent.setup.models[0].hosted = False
            reader.say("Go")
            reader.reads(".composer .problem", "could not do this", "未能完成这项操作")
            reader.reads(".composer .problem", "see the cause in its log", "服务器日志")
            assert f"LookupError: no account for {reader.locale}" in caplog.text


def test_a_run_that_is_gone_changed_or_held_elsewhere(reader, tmp_path, monkeypatch):
    journal = tmp_path / "j.db"
    with serving([Call("pay")], tools=[pay], journal=journal) as (earlier, _):
        earlier.run("Pay", run_id="r")
        app = create_app(Agent(earlier.setup.models[0]), journal=journal)
        with running(app) as url:
            page = reader.open(f"{url}/#/runs/r")
            reader.press("Approve", "批准")
            reader.reads(".toast", "The agent has changed", "有过改动")

            def held(run_id, *args, **options):
                raise busy(run_id)

            monkeypatch.setattr(app.hosting.journal, "claim", held)
            reader.press("Stop", "停止")
            reader.reads(".toast", "Another process is working", "另一个进程正在处理")
            page.goto(f"{url}/#/runs/never")
            reader.reads(".notice.bad", "may have been deleted", "可能已被删除")


def test_a_file_that_is_gone_is_named(serve, reader, tmp_path):
    def report(context: ToolContext) -> str:
        (tmp_path / "报告.txt").write_text("x")
        context.made_file(tmp_path / "报告.txt")
        return "made"

    site = serve([Call("report"), "Done."], tools=[report])
    site.agent.run("Report", conversation="c")
    (tmp_path / "报告.txt").unlink()
    page = reader.open(f"{site.url}/#/chat/c")
    page.get_by_role("button", name="报告.txt").click()
    reader.reads(".toast", "moved or deleted", "移动或删除", also="报告.txt")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (JournalError("The disk is full."), ("read or write its records", "无法读写运行记录")),
        (ZeroDivisionError("A bug."), ("could not do this", "未能完成")),
    ],
)
def test_a_view_that_fails_says_so_until_it_works_again(serve, reader, caplog, error, words):
    def fail(*args, **options):
        raise type(error)(f"{error} {reader.locale}")

    site = serve(["Done."])
    site.agent.run("Earlier")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site.agent.setup.journal, "runs", fail)
        page = reader.open(f"{site.url}/#/runs")
        reader.reads("main .problem", *words)
    expect(page.get_by_role("link", name="Earlier")).to_be_visible()
    expect(page.locator("main .problem")).to_have_text("")
    assert f"{error} {reader.locale}" in caplog.text


def test_a_proxys_own_pages_are_put_into_words(serve, reader):
    site = serve([Call("pay")], tools=[pay])
    site.agent.run("Pay", run_id="r")
    page = reader.open(f"{site.url}/#/runs/r")
    for status, *words in (
        (502, "may be restarting", "正在重启"),
        (413, "fewer or smaller", "单次接收的上限"),
        (403, "allow the address", "允许列表"),
        (500, "answered 500", "错误 500"),
    ):
        page.route("**/api/stop?*", lambda route, *, n=status: route.fulfill(status=n, body=NGINX))
        reader.press("Stop", "停止")
        reader.reads(".toast", *words)


def test_a_stream_that_the_gate_refuses_says_why(reader, tmp_path):
    async def proxy(scope, receive, send):
        """It rewrites Host, so that the page's own origin looks like a stranger's."""
        if scope["type"] == "http":
            others = [each for each in scope["headers"] if each[0] != b"host"]
            scope = {**scope, "headers": [*others, (b"host", b"localhost")]}
        await app(scope, receive, send)

    with serving([]) as (agent, _):
        app = create_app(agent, journal=tmp_path / "j.db")
        with running(proxy) as url:
            reader.open(f"{url}/#/runs")
            reader.reads("main .problem", "allow the address", "允许列表")


def test_cannot_be_reached_goes_once_the_server_is_back(serve, reader):
    site = serve([Call("pay")], tools=[pay])
    site.agent.run("Pay", run_id="r")
    words = "cannot be reached", "无法连接服务器"
    with Relay(site.url) as network:
        page = reader.open(f"{network.url}/#/runs/r")
        reader.press("Deny", "拒绝")
        network.up = False
        reader.press("Deny", "拒绝")
        reader.reads(".approval .problem", *words)
        network.up = True
        expect(page.get_by_text(reader.pick(*words))).to_have_count(0)

        network.loses_answers = (b"GET /api/site", b"GET /health")
        page.reload()
        reader.reads("[role=alert]", *words)
        network.loses_answers = ()
        expect(page.locator(".approval")).to_be_visible()


def test_the_browsers_own_errors_are_put_into_words(serve, browser, reader):
    # Not through `visit`, which fails a test on any script error.
    with browser.new_context(locale=reader.locale) as context:
        page = reader.page = context.new_page()
        page.goto(serve(["Done."]).url)
        reader.say("Go")
        refuse = "() => Promise.reject(new DOMException('Write denied', 'NotAllowedError'))"
        page.evaluate(f"() => {{ navigator.clipboard.writeText = {refuse}; }}")
        reader.press("Copy", "复制")
        reader.reads(".toast", "copy it yourself", "手动复制")
        for fault in ("setTimeout(() => null.length)", "Promise.reject(new Error('it is odd'))"):
            page.locator(".toast button").click()
            page.evaluate(f"() => {{ {fault}; }}")
            reader.reads(".toast", "Reload it", "请刷新")


def test_a_text_with_no_chinese_is_shown_in_english(serve, visit):
    page = visit(serve([]).url, locale="zh-CN")
    page.locator(".composer").wait_for()
    words = (
        "async (text) => (await import(new URL('words.js', document.scripts[0].src))).t(text, 3)"
    )
    assert page.evaluate(words, "Only {} of these") == "Only 3 of these"
    assert page.evaluate(words, "constructor") == "constructor"


def test_a_hooks_stop_is_put_into_words(serve, reader):
    reader.open(serve(["Done."], hooks=Hooks(should_stop=lambda *args: True)).url)
    reader.say("Go")
    reader.reads(".notice", "one of the agent's rules", "停止规则")
