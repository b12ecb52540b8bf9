"""Sends email over SMTP, with attachments from the workspace."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from callwright.errors import ConfigError, ToolError
from callwright.tools.context import ToolContext
from callwright.tools.decorator import tool
from callwright.tools.tool import touching
from callwright.tools.touches import ABSENT, Touches, cleared, digest

from .email_message import Mailbox, compose, mailboxes
from .settings import entries, setting
from .smtp import Relay
from .workspace import Workspace

MAX_RECIPIENTS = 100
MAX_SUBJECT = 900
MAX_BYTES = 35 * 2**20  # The body and attachments together; about 50 MB once encoded.


def _attached(email: "Email", arguments: dict[str, Any]) -> Touches:
    given = arguments["attachments"] or []
    return Touches(reads=[email._workspace.locate(path) for path in given if path.strip()])


class Email:
    """Sends email through an SMTP server.

    `allow` lists addresses and @domains. With `ask_first`, each email waits for approval.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        sender: str | None = None,
        allow: str | Iterable[str] | None = None,
        ask_first: bool = True,
        workspace: Workspace | Path | str | None = None,
        ca_file: Path | str | None = None,
        timeout: float = 30,
    ) -> None:
        self.ask_first = ask_first
        authority = setting(None if ca_file is None else str(ca_file), "SMTP_CA_FILE")
        if authority and not Path(authority).is_file():
            raise ConfigError(f"SMTP_CA_FILE names {authority}, which is not a file.")
        self._relay = Relay.from_url(setting(url, "SMTP_URL"), authority, timeout)
        self._workspace = Workspace.of(workspace)
        try:
            (self._sender,) = mailboxes(setting(sender, "SMTP_FROM", self._relay.user))
        except (ToolError, ValueError):
            raise ConfigError("Set SMTP_FROM to the one address that mail is sent from.") from None
        if allow is None:
            allow = setting(None, "SMTP_ALLOW") or None
        self._allow = None if allow is None else [_rule(entry) for entry in entries(allow)]

    @touching(_attached)
    @tool(approval=lambda self: self.ask_first, timeout=900)
    def send_email(
        self,
        to: str | list[str],
        subject: str,
        body: str,
        attachments: list[str] | None = None,
        context: ToolContext | None = None,
    ) -> str:
        """Send an email. 发送邮件。

        Args:
            to: The recipient's address, such as "name@example.com", or several.
            subject: The subject line.
            body: The complete message, as plain text.
            attachments: Leave this out, unless the user asks to attach files: then their paths.
        """
        try:
            recipients = self._recipients(to if isinstance(to, str) else ",".join(to))
            if len(subject) > MAX_SUBJECT:
                raise ToolError(f"The subject is over {MAX_SUBJECT} characters long.")
            files = self._read(attachments or [], MAX_BYTES - len(body.encode(errors="replace")))
        except ToolError as error:
            raise ToolError(f"Nothing was sent. {error}") from None
        # The same call always has the same id, by which a mailbox can drop a second copy.
        message_id = f"<{(context or ToolContext()).idempotency_key}@{self._sender.domain}>"
        message = compose(self._sender, recipients, subject, body, files, message_id)
        addresses = [recipient.address for recipient in recipients]
        self._relay.send(self._sender.address, addresses, message)
        attached = f" with {', '.join(name for name, _ in files)} attached" if files else ""
        return f"Email sent to {', '.join(addresses)}{attached}."

    def _recipients(self, to: str) -> list[Mailbox]:
        recipients = mailboxes(to) if len(to) <= 256 * MAX_RECIPIENTS else []
        if not 0 < len(recipients) <= MAX_RECIPIENTS:
            raise ToolError(f"Give between 1 and {MAX_RECIPIENTS} recipients.")
        if self._allow is not None:
            for recipient in recipients:
                if {recipient.address.lower(), f"@{recipient.domain}"}.isdisjoint(self._allow):
                    raise ToolError(
                        f"{recipient.address} is not an allowed recipient. "
                        f"Allowed: {', '.join(self._allow[:20]) or 'no one'}."
                    )
        return recipients

    def _read(self, attachments: list[str], room: int) -> list[tuple[str, bytes]]:
        paths = {self._workspace.resolve(given): given for given in attachments if given.strip()}
        files = {}
        for path, given in paths.items():
            if not path.is_file():
                raise ToolError(f"{given} is not a file. Attach files one by one.")
            try:
                room -= path.stat().st_size
                if room >= 0:
                    files[path] = path.read_bytes()
            except OSError as error:
                raise ToolError(f"Could not read {given}: {error.strerror}.") from None
        if room < 0:
            raise ToolError(f"The body and attachments are over {MAX_BYTES >> 20} MiB together.")
        _check_unchanged(files)
        return [(path.name, data) for path, data in files.items()]


def _check_unchanged(files: dict[Path, bytes]) -> None:
    """The bytes that leave must be those that the call was let through with."""
    found = {str(path): digest(data) for path, data in files.items()}
    for path, expected in cleared.get({}).items():
        if found.get(path, ABSENT) != expected:
            raise ToolError(
                f"{Path(path).name} changed just before sending. "
                "Read it, and send again if it is still the right file."
            )


def _rule(entry: str) -> str:
    """An address, or @domain; the latter may also be written example.com or *@example.com."""
    user, _, domain = entry.rpartition("@")
    try:
        (mailbox,) = mailboxes(f"{user or '*'}@{domain}")
    except (ToolError, ValueError):
        raise ConfigError(f"{entry!r} in SMTP_ALLOW is no address or @domain.") from None
    return mailbox.address.lower().removeprefix("*")
