"""A vet's tools, for conditions on a scripted small model."""

import re

from callwright import Agent
from callwright.testing import ScriptedModel

READ = "get_record: pet 7284"
ORDER, BOOK, TELL = "order_refill: packs", "book_visit: a visit", "send_note: the owner"
STEPS = {"order": ORDER, "book": BOOK, "tell": TELL}


def effects(prompt, *lines, kg, is_overdue=False):
    """What is done for a pet, by a model that writes this list and then answers truly."""
    done = []

    def get_record(pet_id: int) -> dict:
        """Get a pet's record."""
        return {"kg": kg, "age": 3}

    def order_refill(pet_id: int, packs: int) -> None:
        """Order a pet's medicine."""
        done.append(packs)

    def book_visit(pet_id: int) -> None:
        """预约就诊。"""
        done.append("book")

    def send_note(pet_id: int, text: str) -> None:
        """Send a pet's owner a note."""
        done.append("tell")

    def reply(request):
        asked = request.messages[-1]["content"]
        if "New tools:" in asked:
            listed = [STEPS.get(line, line) for line in lines]
            names = (line.partition(":")[0] for line in listed)
            wanted = dict.fromkeys(name for name in names if "_" in name)
            return "\n".join([f"Wanted: {', '.join(wanted)}", READ, *listed])
        if asked.startswith("Actions:"):
            said = re.sub("the order", "", asked.partition("Message:")[2].lower())
            meant = {"book_visit": "vet|visit|预约", "order_refill": "order|订", "none": ""}
            return next(name for name, words in meant.items() if re.search(words, said))
        if "Copy from" in asked:
            return f'{{"value": {kg}}}'
        if "results show" in asked:
            is_denied = re.search(r"\bnot\b|is no\b", asked.partition("results show")[2])
            return "yes" if is_overdue != bool(is_denied) else "no"
        packs = re.search(r"(?m)^order_refill: \D*(\d)\b", asked)
        given = f'"packs": {packs[1] if packs else 2}, "text": "Hello"'
        return f'{{"pet_id": 7284, {given}}}' if "Give JSON" in asked else "Ok."

    tools = [get_record, order_refill, book_visit, send_note]
    result = Agent(ScriptedModel([reply] * 20, small=True), tools=tools).run(prompt)
    return done if result.status == "done" else result.text
