import asyncio
import os
from email import message_from_bytes, policy

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from standins import SmtpServer
from support.toolkit import no_real_services, refusal, seeded, set_environment  # noqa: F401

from callwright.errors import ConfigError, ToolError
from callwright.net.addresses import is_loopback
from callwright.toolkit import Email, smtp
from callwright.toolkit.email import MAX_BYTES
from callwright.toolkit.email_message import Mailbox, compose, mailboxes, one_line
from callwright.tools.context import ToolContext

LOGIN = ("agent@example.com", "p@ss/w#rd?:1")
ADMIN = "admin@example.com"


@pytest.fixture
def server():
    with SmtpServer() as running:
        yield running


def client(server, url=None, **options):
    options = {"sender": server.sender, "ca_file": server.ca_file} | options
    return Email(url or server.url, **options)


def send(email, to=ADMIN, subject="Weather", body="Sunny", **options):
    return email.send_email(to, subject, body, **options)


@pytest.mark.parametrize("tls", [None, "starttls", "implicit"])
@pytest.mark.parametrize("login", [None, LOGIN])
def test_delivery(tls, login, monkeypatch):
    with SmtpServer(tls=tls, login=login) as server:
        set_environment(monkeypatch, server.env)
        assert send(Email(), subject="北京天气", body="晴\n.\n21°C") == f"Email sent to {ADMIN}."
    (delivery,), (message,) = server.deliveries, server.messages
    assert (delivery.sender, delivery.recipients) == (server.sender, [ADMIN])
    assert delivery.encrypted == bool(tls) and delivery.raw.isascii()
    assert server.logins == ([login] if login else [])
    assert message["Subject"] == "北京天气" and message["Date"].datetime
    assert message.get_content().splitlines() == ["晴", ".", "21°C"]


def test_login_pasted_without_escaping_is_also_the_sender():
    with SmtpServer(tls="starttls", login=LOGIN) as server:
        send(client(server, f"smtp://{':'.join(LOGIN)}@127.0.0.1:{server.port}", sender=None))
    assert server.deliveries[0].sender == LOGIN[0]


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_untrusted_certificate_never_gets_the_password(tls):
    with SmtpServer(tls=tls, login=LOGIN) as server:
        assert "SMTP_CA_FILE" in refusal(lambda: send(client(server, ca_file=None)))
    assert not server.logins and not server.deliveries


def test_password_is_held_back_from_a_remote_server_without_tls(monkeypatch):
    monkeypatch.setattr(smtp, "is_loopback", lambda host: False)  # Tests stay on loopback.
    with SmtpServer(login=LOGIN) as plain, SmtpServer(login=LOGIN, tls="starttls") as secure:
        assert "offers no encryption" in refusal(lambda: send(client(plain)))
        send(client(secure))
    assert not plain.logins and not plain.deliveries and secure.deliveries


def test_what_counts_as_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "127.8.8.8", "::1", "localhost"]))
    assert not any(map(is_loopback, ["192.0.2.1", "2001:db8::1", "localhost.example.com", ""]))


def test_login_problems_name_the_setting_and_not_the_password():
    with SmtpServer(login=LOGIN) as server:
        address = f"127.0.0.1:{server.port}"
        wrong = refusal(lambda: send(client(server, f"smtp://me:wrong-password@{address}")))
        absent = refusal(lambda: send(client(server, f"smtp://{address}")))
        scheme = refusal(lambda: send(client(server, f"smtps://{address}")))
    assert "refused the login" in wrong and "wrong-password" not in wrong
    assert "530" in absent and "SMTP_URL" in absent
    assert "smtp:// or smtps://" in scheme


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "needs SMTP_URL"),
        ({"url": "mail.invalid:25"}, "needs SMTP_URL"),
        ({"url": "smtp://me:hunter2@mail.invalid:port"}, "needs SMTP_URL"),
        ({"url": "smtp://me:hunter2@mail.invalid:465"}, "smtps://"),
        ({"url": "smtp://me@mail.invalid"}, "a user and a password"),
        ({"url": "smtp://me:hunter2@mail.invalid"}, "SMTP_FROM"),
        ({"url": "smtp://mail.invalid", "sender": "a@b.c, d@e.f"}, "SMTP_FROM"),
        ({"url": "smtp://mail.invalid", "ca_file": "absent.pem"}, "SMTP_CA_FILE"),
        ({"url": "smtp://mail.invalid", "sender": "a@b.c", "allow": "a@"}, "SMTP_ALLOW"),
    ],
)
def test_bad_settings_fail_before_any_run(options, expected):
    with pytest.raises(ConfigError, match=expected) as caught:
        Email(**options)
    assert "hunter2" not in str(caught.value)


def test_default_ports():
    urls = ["smtp://h.invalid", "smtp://u:p@h.invalid", "SMTPS://h.invalid/", "smtp://[::1]:26"]
    assert [smtp.Relay.from_url(url).port for url in urls] == [25, 587, 465, 26]


def test_approval_is_needed_by_default(server):
    assert asyncio.run(client(server).send_email.needs_approval({}))
    assert not asyncio.run(client(server, ask_first=False).send_email.needs_approval({}))
    assert not client(server).send_email.repeatable


@pytest.mark.parametrize(
    "to",
    [
        ["a@example.com", "b@example.com"],
        "a@example.com, b@example.com,",
        "a@example.com；b＠EXAMPLE.com",
        "a@example.com、b@example.com、A@example.com",
        '"Zhang, San" <a@example.com>; 李四<b@example.com>',
        " mailto:a@example.com ,\n<b@example.com>",
    ],
)
def test_recipients_as_people_write_them(server, to):
    send(client(server), to)
    shown = [address.addr_spec for address in server.messages[0]["To"].addresses]
    assert server.deliveries[0].recipients == shown == ["a@example.com", "b@example.com"]


@pytest.mark.parametrize(
    "to",
    [
        "",
        "张三",
        "a@example.com b@example.com",
        "a@example.com\r\nBcc: b@example.com",
        "a@example.com <b@example.com>",
        "b%other.test@example.com",
        "a@example..com",
        [f"u{n}@example.com" for n in range(101)],
    ],
)
def test_doubtful_recipients_are_refused(server, to):
    assert refusal(lambda: send(client(server), to)).startswith("Nothing was sent.")
    assert not server.deliveries


def test_allowed_recipients(server, monkeypatch):
    monkeypatch.setenv("SMTP_ALLOW", "Admin@example.com, @corp.test, 例子.test")
    email = client(server)
    send(email, "ADMIN@example.com, x@Corp.test, y@例子.test")
    for to in ("x@example.com", "x@notcorp.test", "x@corp.test.other.test", "x@a.corp.test"):
        assert f"{to} is not an allowed" in refusal(lambda to=to: send(email, [ADMIN, to]))
    assert "no one" in refusal(lambda: send(client(server, allow=[])))
    assert len(server.deliveries) == 1


def test_one_unknown_recipient_stops_the_whole_email():
    with SmtpServer(unknown=["typo@example.com"]) as server:
        message = refusal(lambda: send(client(server), [ADMIN, "typo@example.com"]))
    assert "Nothing was sent" in message and "typo@example.com (550" in message
    assert not server.deliveries


class HangsUpAfterData(SmtpServer):
    async def handle_DATA(self, server, session, envelope):
        await super().handle_DATA(server, session, envelope)
        server.transport.abort()
        return "250 OK"


class HangsUpAtQuit(SmtpServer):
    async def handle_QUIT(self, server, session, envelope):
        server.transport.abort()
        return "221 Bye"


class RejectsContent(SmtpServer):
    async def handle_DATA(self, server, session, envelope):
        return "554 Looks like spam"


def test_the_result_is_exact_about_whether_the_email_left():
    with HangsUpAfterData() as unsure, HangsUpAtQuit() as rude, RejectsContent() as strict:
        assert "may or may not" in refusal(lambda: send(client(unsure)))
        assert send(client(rude)).startswith("Email sent")
        assert refusal(lambda: send(client(strict))) == (
            "Nothing was sent. 127.0.0.1 answered 554 Looks like spam."
        )
    assert len(unsure.deliveries) == len(rude.deliveries) == 1


def test_message_id_follows_the_idempotency_key(server):
    context = ToolContext()
    for given_context in (context, context, None):
        send(client(server), context=given_context)
    first, second, third = (message["Message-ID"] for message in server.messages)
    assert first == second == f"<{context.idempotency_key}@example.com>" != third


def test_attachments_arrive_byte_for_byte(server, tmp_path):
    files = {
        "未发货订单" * 12 + ".pdf": os.urandom(5000),
        "orders (1).csv": "单号,城市\r\n1,苏州\n".encode("gbk"),
        'a"; b=c.eml': b"Subject: x\n\ny",
        "empty": b"",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    send(client(server, workspace=tmp_path), attachments=[*files, "./empty"])
    parts = list(server.messages[0].iter_attachments())
    assert [(p.get_filename(), p.get_payload(decode=True)) for p in parts] == [*files.items()]
    assert parts[0].get_content_type() == "application/pdf"
    assert server.messages[0].get_body().get_content() == "Sunny"


def test_attachments_stay_inside_the_workspace(server, tmp_path):
    root = tmp_path / "work"
    (root / "folder").mkdir(parents=True)
    (tmp_path / "private.txt").write_text("x")
    (root / ".env").write_text("x")
    (root / "link.txt").symlink_to(tmp_path / "private.txt")
    with open(root / "huge.bin", "wb") as huge:
        huge.truncate(MAX_BYTES)
    email = client(server, workspace=root)
    causes = {"../private.txt": "outside", "link.txt": "outside", ".env": "hidden"}
    causes |= {"absent": "does not exist", "folder": "not a file", "huge.bin": "35 MiB"}
    for path, cause in causes.items():
        assert cause in refusal(lambda path=path: send(email, attachments=[path]))
    assert not server.deliveries


def test_the_servers_size_limit_is_heard_before_the_upload():
    with SmtpServer(max_bytes=1000) as server:
        assert "552" in refusal(lambda: send(client(server), body="x" * 2000))


TRICKY = st.lists(st.sampled_from([*'\r\n\0\x85\u2028 "\\;,<>@:a中😀', "=?", "Bcc: b@x.test"])).map(
    "".join
)


@seeded
@given(TRICKY)
@example("=?utf-8?q?x=0D=0ABcc:_b@x.test?=")
@example("天气 weather " * 80)
@example("x" * 900)
def test_no_text_can_add_a_header_or_a_recipient(text):
    sender, to = Mailbox("运维助手", "a@x.test"), Mailbox(one_line(text)[:200], "c@x.test")
    raw = compose(sender, [to], text, text, [(f"x{text[:80]}x", b"1")], "<1@x.test>")
    message = message_from_bytes(raw, policy=policy.default)
    assert sorted(message) == sorted(
        ["Content-Type", "MIME-Version", "From", "To", "Subject", "Date", "Message-ID"]
    )
    assert message["Subject"] == one_line(text)
    assert [address.addr_spec for address in message["To"].addresses] == ["c@x.test"]
    assert [len(part) for part in message.iter_attachments()] == [4]
    assert raw.isascii() and max(map(len, raw.split(b"\r\n"))) <= 998


@seeded
@given(TRICKY)
def test_a_parsed_address_is_always_safe_in_an_smtp_command(text):
    try:
        found = mailboxes(text)
    except ToolError:
        found = []
    for mailbox in found:
        assert mailbox.address.count("@") == 1 and not set(mailbox.address) & set('\r\n <>,"')
