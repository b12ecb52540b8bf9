"""Hands one message to an SMTP server, and is exact about whether it left."""

import re
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from callwright.errors import ConfigError, ToolError
from callwright.net.addresses import is_loopback
from callwright.redaction import redact, register_secret

# Not urlsplit: people paste passwords with / # and ? unescaped, and its errors would quote them.
_URL = re.compile(
    r"(?P<scheme>smtps?)://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?:(?P<host>[\w.-]+)|\[(?P<ipv6>[0-9a-f:]+)\])(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE,
)
# The name to greet with. Left to itself, smtplib waits on DNS to learn this machine's own.
_GREETING_NAME = "[127.0.0.1]"
_UPLOAD_BYTES_A_SECOND = 100_000  # The slowest link that a large message is given time for.
_MECHANISMS = ("CRAM-MD5", "PLAIN", "LOGIN")
_LOGIN_ADVICE = (
    "Check the user and password in SMTP_URL. QQ, 163 and Gmail want an app password (授权码), "
    "not the account's own, and SMTP turned on in the mailbox's settings."
)


@dataclass(frozen=True)
class Relay:
    host: str
    port: int
    implicit_tls: bool
    user: str
    password: str = field(repr=False)
    ca_file: str
    timeout: float

    @classmethod
    def from_url(cls, url: str, ca_file: str = "", timeout: float = 30) -> Self:
        found = _URL.fullmatch(url)
        if not found or int(found["port"] or 0) > 65535:
            raise ConfigError(
                "Email needs SMTP_URL in the form smtps://user:password@host:465, "
                "or smtp://user:password@host:587 for STARTTLS."
            )
        user, password = unquote(found["user"] or ""), unquote(found["password"] or "")
        register_secret(found["password"])
        register_secret(password)
        if bool(user) != bool(password) or not (user + password).isascii():
            raise ConfigError("The login in SMTP_URL needs a user and a password, both in ASCII.")
        implicit_tls = found["scheme"].lower() == "smtps"
        port = int(found["port"] or (465 if implicit_tls else 587 if user else 25))
        if port == 465 and not implicit_tls:
            raise ConfigError("Port 465 speaks TLS from the start. Begin SMTP_URL with smtps://.")
        host = found["host"] or found["ipv6"]
        return cls(host, port, implicit_tls, user, password, ca_file, timeout)

    def send(self, sender: str, recipients: list[str], message: bytes) -> None:
        """Delivers to all the recipients or to none."""
        try:
            with closing(self._connect()) as smtp:
                self._log_in(smtp)
                _address(smtp, sender, recipients, len(message))
                self._transmit(smtp, message)
                with suppress(OSError):  # It has left; a rude goodbye changes nothing.
                    smtp.quit()
        except OSError as error:  # Which includes smtplib's and ssl's errors.
            raise ToolError(redact(f"Nothing was sent. {self._explain(error)}")) from None

    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.ca_file or None)

    def _connect(self) -> smtplib.SMTP:
        if self.implicit_tls:
            return smtplib.SMTP_SSL(
                self.host, self.port, _GREETING_NAME, timeout=self.timeout, context=self._tls()
            )
        return smtplib.SMTP(self.host, self.port, _GREETING_NAME, timeout=self.timeout)

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        smtp.ehlo_or_helo_if_needed()
        if not self.implicit_tls and smtp.has_extn("starttls"):
            smtp.starttls(context=self._tls())
            smtp.ehlo_or_helo_if_needed()
        if not self.user:
            return
        assert smtp.sock
        if not isinstance(smtp.sock, ssl.SSLSocket) and not is_loopback(smtp.sock.getpeername()[0]):
            raise ToolError(
                f"Nothing was sent. {self.host} offers no encryption, so the password was held "
                "back. Use smtps:// in SMTP_URL, or a port with STARTTLS."
            )
        self._authenticate(smtp)

    def _authenticate(self, smtp: smtplib.SMTP) -> None:
        """Not `login`, which forgets a refusal if the server then hangs up, as QQ's does."""
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        mechanisms = [name for name in _MECHANISMS if name in offered]
        if not mechanisms:
            raise ToolError(
                f"Nothing was sent. {self.host} takes no login by password on port {self.port}. "
                "Use another port in SMTP_URL, or leave the login out."
            )
        smtp.user, smtp.password = self.user, self.password
        refusals: list[int] = []
        for name in mechanisms:  # Some servers offer one that they cannot do.
            try:
                code, _ = smtp.auth(name, getattr(smtp, f"auth_{name.lower().replace('-', '_')}"))
            except smtplib.SMTPAuthenticationError as error:
                refusals.append(error.smtp_code)
                continue
            except OSError:
                break
            # 503 is "already logged in", but after a refusal it is "no second try".
            if code == 235 or not refusals:
                return
        if not refusals:
            problem = f"broke off the login of {self.user}. This may pass. If it does not:"
        else:
            code = 535 if 535 in refusals else refusals[0]
            problem = f"refused the login of {self.user} ({code})."
            if code < 500:
                problem += " This may pass. If it does not:"
        # Without the server's words, which may quote the password in base64.
        raise ToolError(redact(f"Nothing was sent. {self.host} {problem} {_LOGIN_ADVICE}"))

    def _transmit(self, smtp: smtplib.SMTP, message: bytes) -> None:
        assert smtp.sock
        smtp.sock.settimeout(self.timeout + len(message) / _UPLOAD_BYTES_A_SECOND)
        try:
            code, text = smtp.data(message)
        except smtplib.SMTPDataError:
            raise
        except OSError:
            code, text = 0, b""
        if 400 <= code < 600:
            raise smtplib.SMTPDataError(code, text)
        if code != 250:
            raise ToolError(
                f"{self.host} did not confirm the email, so it may or may not have been sent. "
                "Do not send it again. Tell the user to check."
            )

    def _explain(self, error: OSError) -> str:
        match error:
            case smtplib.SMTPRecipientsRefused():
                refusals = (f"{to} ({_said(*reply)})" for to, reply in error.recipients.items())
                return f"{self.host} refused {', '.join(refusals)}."
            case smtplib.SMTPSenderRefused():
                return (
                    f"{self.host} refused mail from {error.sender} "
                    f"({_said(error.smtp_code, error.smtp_error)}). "
                    "Check SMTP_FROM, the login in SMTP_URL and the size of the attachments."
                )
            case smtplib.SMTPResponseException():
                return f"{self.host} answered {_said(error.smtp_code, error.smtp_error)}."
            case ssl.SSLCertVerificationError():
                return (
                    f"The certificate of {self.host} is not trusted ({error.verify_message}). "
                    "For a private authority, set SMTP_CA_FILE."
                )
        return (
            f"Could not talk to {self.host}:{self.port} ({error}). "
            "Check the host and port in SMTP_URL, and whether it needs smtp:// or smtps://."
        )


def _address(smtp: smtplib.SMTP, sender: str, recipients: list[str], size: int) -> None:
    """Unlike `sendmail`, stops if anyone is refused, so a corrected call mails no one twice."""
    code, text = smtp.mail(sender, [f"SIZE={size}"] if smtp.has_extn("size") else [])
    if code != 250:
        raise smtplib.SMTPSenderRefused(code, text, sender)
    replies = {recipient: smtp.rcpt(recipient) for recipient in recipients}
    if refused := {to: reply for to, reply in replies.items() if reply[0] not in (250, 251)}:
        raise smtplib.SMTPRecipientsRefused(refused)


def _said(code: int, text: bytes | str) -> str:
    words = text if isinstance(text, str) else text.decode(errors="replace")
    return f"{code} {' '.join(redact(words).split())[:200]}"
