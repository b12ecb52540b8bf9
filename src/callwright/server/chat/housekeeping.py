"""Knows the requests that a chat front end makes for itself: a title, tags, a summary and so on.

Each holds a copy of the chat, on which an agent would act again. No field marks them, so they are
known by the front ends' default prompts, or by a header that their admin adds.
"""

from collections.abc import Mapping
from typing import Any

from callwright.server.chat.prompt import Json, text_of

HEADER = "x-callwright-task"

# How the instruction begins, in a request that holds nothing but it and the chat as one text.
_OPENINGS = (
    # Open WebUI
    "### Task:\nYou are an autocompletion system.",
    "### Task:\nSummarize the conversation history that will be compacted",
    "Your task is to reflect the speaker's likely facial expression",
    "You have been provided with a set of responses from various models",
    "You are Open WebUI's private memory reviewer.",
    # LobeChat
    "You are a professional conversation summarizer. Generate a concise title",
    "You're an assistant who's good at extracting key takeaways from conversations",
    # LibreChat
    "Provide a concise, 5-word-or-less title for the conversation",
    "Analyze this conversation and provide:\n1. The detected language",
    # Cherry Studio
    "Summarize the conversation into a title in ",
    "总结给出的会话，将其总结为语言为",
    "You are an AI question rephraser. Your role is to rephrase follow-up queries",
    # Chatbox
    "Based on the chat history, give this conversation a name.",
)
# NextChat sends the chat as it is, and then one of these.
_CLOSINGS = (
    "Please generate a four to five word title summarizing our conversation without",
    "Summarize the discussion briefly in 200 words or less to use as a prompt",
    "使用四到五个字直接返回这句话的简要主题",
    "简要总结一下对话内容，用作后续的上下文提示",
)
_LOBECHAT_SCHEMAS = ("topic_title", "follow_up_suggestions")


def is_housekeeping(body: Json, messages: list[Any], headers: Mapping[str, str]) -> bool:
    if headers.get(HEADER) or _schema_name(body) in _LOBECHAT_SCHEMAS:
        return True
    if text_of(messages[-1]).startswith(_CLOSINGS):
        return True
    if len(messages) > 2 or (len(messages) == 2 and not _is_system(messages[0])):
        return False
    texts = [text_of(message).strip() for message in messages]
    return any(text.startswith(_OPENINGS) for text in texts) or (
        not body.get("stream") and (_is_about_history(texts[-1]) or _is_tool_picking(texts[0]))
    )


def _is_about_history(text: str) -> bool:
    """Open WebUI's title, tags, follow-ups, queries and image prompt, whose words often change.

    Its template for retrieved sources starts the same way, and a person's words follow that.
    """
    task, found, _ = text.partition("<chat_history>")
    is_task = task.startswith("### Task:") and "<context>" not in task
    return is_task and bool(found) and text.endswith("</chat_history>")


def _is_tool_picking(text: str) -> bool:
    """Open WebUI asks which of its own tools to run."""
    return text.startswith("Available Tools:") and "choose and return the correct tool(s)" in text


def _is_system(message: Any) -> bool:
    return isinstance(message, dict) and message.get("role") in ("system", "developer")


def _schema_name(body: Json) -> Any:
    match body:
        case {"response_format": {"json_schema": {"name": name}}}:
            return name
    return None
