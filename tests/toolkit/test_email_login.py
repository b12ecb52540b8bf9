"""However a mail server turns a login down, the error points at the login."""

import pytest
from aiosmtpd.smtp import AuthResult
from standins import SmtpServer
from support.faults import play
from support.toolkit import no_real_services  # noqa: F401

from callwright.testing import Call
from callwright.toolkit import Email

USER, CODE, TO = "12345@example.com", "abcdefghijklmnop", "admin@example.com"
HANG_UP, ACCEPT = "hang up", "accept"


class Mailbox(SmtpServer):
    """Answers each try at a login from `replies`. A HANG_UP follows the reply before it at once."""

    def __init__(self, replies, tls="implicit"):
        super().__init__(tls=tls, login=(USER, CODE))
        self.replies = list(replies)

    def _authenticate(self, server, session, envelope, mechanism, credentials):
        reply = self.replies.pop(0)
        if reply == ACCEPT:
            return AuthResult(success=True)
        if reply != HANG_UP:
            server.transport.write(f"{reply}\r\n".encode())
        if reply == HANG_UP or self.replies == [HANG_UP]:
            server.transport.close()
        return AuthResult(success=False, handled=True)


def told(server):
    email = Email(server.url, ca_file=server.ca_file, ask_first=False)
    call = Call("send_email", {"to": TO, "subject": "Hello", "body": "Hello."})
    (result,) = play([call, "Done."], tools=[email], prompt=f"Greet {TO}.").told
    return result


@pytest.mark.parametrize(
    ("tls", "replies", "expected"),
    [
        ("implicit", ["535 Login fail. Account is abnormal", HANG_UP], "(535)"),
        ("starttls", ["535 Login fail. Account is abnormal", HANG_UP], "(535)"),
        ("implicit", ["535 Error: authentication failed"] * 2, "(535)"),
        ("implicit", ["550 User has no permission", HANG_UP], "(550)"),
        ("implicit", [f"535 Bad password {CODE}", "421 Too many errors"], "(535)"),
        ("implicit", ["535 Authentication failed", "503 Bad sequence of commands"], "(535)"),
        ("implicit", ["454 Temporary failure", HANG_UP], "(454). This may pass"),
        ("implicit", [HANG_UP], "broke off the login"),
    ],
)
def test_a_failed_login_names_the_user_and_the_app_password(tls, replies, expected):
    with Mailbox(replies, tls) as server:
        message = told(server)
    assert all(part in message for part in ("Nothing was sent", USER, "授权码", expected)), message
    assert "host and port" not in message and CODE not in message
    assert not server.deliveries


def test_the_next_way_to_log_in_is_tried_when_one_is_refused():
    with Mailbox(["535 Not by PLAIN", ACCEPT]) as server:
        assert told(server) == f"Email sent to {TO}."
    assert len(server.deliveries) == 1


def test_a_server_that_takes_no_login_is_not_said_to_be_unreachable():
    class NoLogin(Mailbox):
        async def handle_EHLO(self, server, session, envelope, hostname, responses):
            session.host_name = hostname
            return [line for line in responses if "AUTH" not in line]

    with NoLogin([]) as server:
        assert "takes no login" in told(server)
