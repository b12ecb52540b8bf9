"""An SMTP server that keeps what it receives."""

import asyncio
import ssl
from dataclasses import dataclass
from email import message_from_bytes, policy
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from .loopback import Loopback


@dataclass
class Delivery:
    sender: str
    recipients: list
    raw: bytes
    encrypted: bool


class SmtpServer(Loopback):
    """A real SMTP server, aiosmtpd. `tls` is None, "starttls" or "implicit".

    `login` is a (user, password) to require; `unknown` lists recipients to refuse. With TLS,
    `ca_file` holds the certificate authority to trust.
    """

    sender = "agent@example.com"

    def __init__(self, *, tls=None, login=None, unknown=(), max_bytes=64 * 2**20):
        self.tls, self.login, self.unknown, self.max_bytes = tls, login, unknown, max_bytes
        self.ca_file = ""
        self.deliveries = []
        self.logins = []

    @property
    def url(self):
        scheme = "smtps" if self.tls == "implicit" else "smtp"
        login = ":".join(quote(part, safe="") for part in self.login) + "@" if self.login else ""
        return f"{scheme}://{login}{self.host}:{self.port}"

    @property
    def env(self):
        return {"SMTP_URL": self.url, "SMTP_FROM": self.sender, "SMTP_CA_FILE": self.ca_file}

    @property
    def messages(self):
        """What was delivered, as `email.message.EmailMessage` objects."""
        return [message_from_bytes(d.raw, policy=policy.default) for d in self.deliveries]

    async def serve(self, listener):
        from aiosmtpd.smtp import SMTP, Session

        class QuietSession(Session):
            login_data = None  # aiosmtpd sets this at each login, then warns that it is deprecated.

        class QuietSMTP(SMTP):
            def _create_session(self):
                return QuietSession(self.loop)

        context = self._certify() if self.tls else None
        starttls = self.tls == "starttls"

        def session():
            return QuietSMTP(
                self,
                hostname="standin.test",
                data_size_limit=self.max_bytes,
                tls_context=context if starttls else None,
                require_starttls=starttls,
                authenticator=self._authenticate,
                auth_require_tls=starttls,  # aiosmtpd does not see implicit TLS as TLS.
            )

        implicit = context if self.tls == "implicit" else None
        server = await asyncio.get_running_loop().create_server(
            session, sock=listener, ssl=implicit
        )

        async def stop():
            server.close()

        return stop

    def _certify(self):
        import trustme

        authority = trustme.CA()
        self.ca_file = str(Path(self._cleanup.enter_context(TemporaryDirectory()), "ca.pem"))
        authority.cert_pem.write_to_path(self.ca_file)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(self.host).configure_cert(context)
        return context

    def _authenticate(self, server, session, envelope, mechanism, credentials):
        from aiosmtpd.smtp import AuthResult

        self.logins.append((credentials.login.decode(), credentials.password.decode()))
        return AuthResult(success=self.logins[-1] == self.login, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        delivery = Delivery(envelope.mail_from, envelope.rcpt_tos, envelope.content, encrypted)
        self.deliveries.append(delivery)
        return "250 OK"
