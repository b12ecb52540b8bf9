"""A help desk for a scripted small model. A dict in the script is a reply of JSON."""

import json
from datetime import date

from callwright import Agent, ToolError, tool
from callwright.testing import ScriptedModel

PEOPLE = {
    "Ann Lee": {"email": "al7@example.com", "city": "Oslo", "manager": "Bob Ray"},
    "Bob Ray": {"email": "br2@example.com", "city": "Rome", "manager": "Cy Young"},
    "王芳": {"email": "wf9@example.com", "city": "哈尔滨", "manager": "李明"},
    "李明": {"email": "lm3@example.com", "city": "北京", "manager": None},
}
LOWS = {"Oslo": -7, "Rome": 12, "哈尔滨": -21, "北京": 0}
# Asked for its calls outright, the model writes none that can be read, and so the steps run.
BOTCHED = "{oops}"


def small(*script, **settings):
    replies = [json.dumps(x, ensure_ascii=False) if isinstance(x, dict) else x for x in script]
    return ScriptedModel(replies, small=True, **settings)


class Desk:
    def __init__(self, *, approval=False):
        self.sent, self.paid, self.looked, self.trouble = [], [], [], []

        def find_person(name: str) -> dict:
            """Look up a colleague's email address, city and manager."""
            self.looked.append(name)
            hints = {
                "Anne Lee": " Did you mean Ann Lee?",
                "Ray": " Did you mean Bob Ray or Al Ray?",
            }
            if name not in PEOPLE:
                raise ToolError(f"No colleague '{name}'.{hints.get(name, '')}")
            return PEOPLE[name]

        def get_weather(city: str, day: date | None = None) -> dict:
            """Get the forecast."""
            self.looked.append((city, str(day)) if day else city)
            if city not in LOWS:
                raise ToolError(f"No city '{city}'.")
            return {"low": LOWS[city], "high": LOWS[city] + 5}

        @tool(approval=approval)
        def send_email(to: str, body: str) -> str:
            """Send an email."""
            if self.trouble:
                raise self.trouble.pop()
            self.sent.append((to, body))
            return "Sent."

        def refund(order_id: str, amount: float) -> dict:
            """Refund an order."""
            if amount > 50:
                return {"error": "The amount must be 50 at most."}
            self.paid.append((order_id, amount))
            return {"refunded": amount}

        self.tools = [find_person, get_weather, send_email, refund]

    def agent(self, *script, **settings):
        self.model = small(*script)
        return Agent(self.model, tools=self.tools, **settings)

    def run(self, prompt, *script, **settings):
        """The whole script must be used."""
        result = self.agent(*script, **settings).run(prompt)
        assert len(self.model.requests) == len(script)
        return result

    def asked(self, number):
        return self.model.requests[number].messages[-1]["content"]
