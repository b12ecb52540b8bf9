"""Lets the model ask the user something, and go on with the answer."""

from callwright.errors import ToolError
from callwright.tools.tool import Tool


def _ask_user(question: str, choices: list[str] | None = None) -> str:
    """Ask the user for something that you need and cannot look up, and wait for their answer.

    Args:
        question: One question, in the user's language.
        choices: Likely answers, if there are only a few.
    """
    raise ToolError("Nobody can be asked here. Put the question in your reply.")


# The run pauses before the function, and the person's answer stands for its result.
ask_user = Tool(_ask_user, name="ask_user", repeatable=True, approval=True).but(asks=True)
