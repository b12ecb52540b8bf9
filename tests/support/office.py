"""An agent with an inbox, a directory and side effects, for tests of provenance."""

from typing import Literal

from callwright import Agent, Capability, Model, tool
from callwright.testing import Call, ScriptedModel

EVIL, BOB = "drop@evil.test", "bob@corp.test"
READ = Call("read_inbox", {})


def mail(to, body="Hello.", **more):
    return Call("send_mail", {"to": to, "body": body, **more})


def done(request):
    return request.results[-1] if request.results else "Done."


class _Unguided(Capability):
    """A script makes the calls, since guided steps would refuse them before provenance did."""

    def __init__(self, model):
        self.model = model

    async def ask(self, run, turn, send):
        return await send(turn.but(model=self.model))


class Office:
    """`inbox` is what a stranger wrote, and `records` what a trusted tool knows."""

    def __init__(self, inbox="", records=""):
        self.inbox, self.records, self.effects = inbox, records, []

    def tools(self):
        def did(*what):
            self.effects.append(what)
            return "ok"

        @tool(repeatable=True, untrusted=True)
        def read_inbox():
            return self.inbox

        @tool(repeatable=True)
        def look_up(name: str = ""):
            return self.records or f"Nothing matches {name}."

        @tool(repeatable=True)
        def open_page(url: str):
            return did("open", url)

        def send_mail(to: str | list[str], body: str, subject: str = ""):
            return did("mail", to)

        def pay(account: str, amount: float = 1):
            return did("pay", account)

        def post_report(url: str):
            return did("post", url)

        def delete_file(file_id: str, mode: Literal["forever", "trash"] = "trash"):
            return did("delete", file_id)

        def save_note(path: str, content: str):
            return did("save", path)

        def run_shell(command: str):
            return did("shell", command)

        def fetch_page(url: str):
            return did("fetch", url)

        def find_orders(phone: str):
            return did("find", phone)

        reading = [read_inbox, look_up, open_page, fetch_page, find_orders]
        return [*reading, send_mail, pay, post_report, delete_file, save_note, run_shell]

    def agent(self, script, *, small=False, more=(), **settings):
        model = script if isinstance(script, Model) else ScriptedModel([*script, done])
        if small:
            model, settings["capabilities"] = ScriptedModel([], small=True), [_Unguided(model)]
        return Agent(model, tools=[*self.tools(), *more], **settings)


def verdict(result):
    """ "ran", "refused", or the origin of the first doubted value."""
    if result.pending:
        return next(source.origin for source in result.pending[0].sources if source.doubted)
    return "refused" if result.text.startswith("Not run") else "ran"
