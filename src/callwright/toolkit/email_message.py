"""Builds an email from a model's words, none of which can become a header or a recipient."""

import mimetypes
import re
import unicodedata
from collections.abc import Iterable
from email import encoders
from email.header import Header
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import formatdate
from typing import NamedTuple

from callwright.errors import ToolError
from callwright.messages import encodable

_ENTRY = re.compile(r'(?:"[^"\r\n]*"|[^,;、])+')
_NAMED = re.compile(r"([^<>@\r\n]*)<([^<>]*)>")
# No % or !, with which a relay can be asked to pass the mail on to another domain.
_ADDRESS = re.compile(
    r"[\w#$&'*+/=^{|}~-]+(\.[\w#$&'*+/=^{|}~-]+)*@([a-z0-9-]+\.)*[a-z0-9-]+", re.ASCII
)


class Mailbox(NamedTuple):
    name: str
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def header(self) -> str:
        return f"{_encoded(self.name)} <{self.address}>" if self.name else self.address


def mailboxes(text: str) -> list[Mailbox]:
    """Reads `a@example.com; 张三 <b@example.com>`. Anything doubtful is refused, never guessed."""
    found: dict[str, Mailbox] = {}
    for entry in _ENTRY.findall(unicodedata.normalize("NFKC", text)):
        if entry := entry.strip():
            mailbox = _mailbox(entry)
            found.setdefault(mailbox.address.lower(), mailbox)
    return list(found.values())


def _mailbox(entry: str) -> Mailbox:
    if len(entry) > 254:
        raise ToolError("An email address has at most 254 characters.")
    named = _NAMED.fullmatch(entry)
    name, address = named.groups() if named else ("", entry)
    user, _, domain = address.strip().removeprefix("mailto:").rpartition("@")
    try:
        address = f"{user}@{domain.encode('idna').decode().lower()}"
    except UnicodeError:
        address = ""
    if not _ADDRESS.fullmatch(address):
        raise ToolError(
            f"{entry[:100]!r} is not an email address. "
            "Write name@example.com, with commas between several."
        )
    return Mailbox(one_line(name).strip('" '), address)


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", encodable(text)).strip()


def compose(
    sender: Mailbox,
    recipients: list[Mailbox],
    subject: str,
    body: str,
    attachments: Iterable[tuple[str, bytes]],
    message_id: str,
) -> bytes:
    # The older MIME classes, because EmailMessage decodes =?...?= in the values it is given,
    # and before Python 3.11.10 writes out a line break hidden in there.
    message: MIMEBase = MIMEText(re.sub(r"\r\n?|\n", "\r\n", encodable(body)), "plain", "utf-8")
    if parts := [_attachment(one_line(name), data) for name, data in attachments]:
        message = MIMEMultipart(_subparts=[message, *parts])
    message["From"] = sender.header()
    message["To"] = ",\n ".join(mailbox.header() for mailbox in recipients)
    message["Subject"] = _encoded(one_line(subject), plain=r"(?!.*=\?)[ -~]*")
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = message_id
    return message.as_bytes(policy=compat32.clone(linesep="\r\n", max_line_length=998))


def _attachment(name: str, data: bytes) -> MIMEBase:
    mime, compression = mimetypes.guess_type(name)
    if not mime or compression or mime.startswith(("message/", "multipart/")):
        mime = "application/octet-stream"
    family, _, kind = mime.partition("/")
    # Some mail programs know only the encoded `name`, others only the standard `filename`.
    encoded = _encoded(name, plain=r"[\w .()-]*").replace("\n", "")
    part = MIMEBase(family, kind, name=encoded)
    filename = name if encoded == name else ("utf-8", "", name)
    part.add_header("Content-Disposition", "attachment", filename=filename)
    part.set_payload(data)
    encoders.encode_base64(part)
    return part


def _encoded(text: str, plain: str = r"[\w ]*") -> str:
    if re.fullmatch(plain, text, re.ASCII):
        return text
    return Header(text, "utf-8", header_name="Subject").encode()
