"""The tools that the MCP conformance suite asks for, as ordinary functions."""

from callwright import Media, ToolContext, tool

_IMAGE = Media.of(b"\x89PNG\r\n\x1a\n", "image/png")
_NOTE = Media.of(b"A note.", "text/plain", "note.txt")
_REGION = {"type": "string", "x-mcp-header": "Region"}


def test_simple_text() -> str:
    """Returns text."""
    return "This is a simple text response for testing."


def test_image_content() -> Media:
    """Returns an image."""
    return _IMAGE


def test_audio_content() -> Media:
    """Returns a sound."""
    return Media.of(b"RIFF\0\0\0\0WAVE", "audio/wav")


def test_embedded_resource() -> Media:
    """Returns a document."""
    return _NOTE


def test_multiple_content_types() -> list:
    """Returns one of each."""
    return ["Several kinds:", _IMAGE, _NOTE]


def test_error_handling() -> str:
    """Fails."""
    raise ValueError("This tool always fails.")


def test_tool_with_progress(context: ToolContext) -> str:
    """Reports three steps."""
    for step in ("first", "second", "third"):
        context.progress(step)
    return "Done."


@tool(schema={"type": "object", "properties": {"region": _REGION}, "required": ["region"]})
def with_header(region: str) -> str:
    """Has an argument that is mirrored in a header."""
    return region
