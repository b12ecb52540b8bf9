"""Images, video and documents on their way to a model."""

import base64
import io
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support.faults import PIXEL, play

from callwright import Agent, Media, Model, errors
from callwright.agent.attachments import MAX_FILES
from callwright.testing import Call, Failure, ScriptedServer

PIXEL_URL = f"data:image/png;base64,{base64.b64encode(PIXEL).decode()}"
FILM = b"\0\0\0\x18ftypmp42"
PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 99]/Contents 4 0 R/Resources<</Font<</F"
    b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
    b"4 0 obj<</Length 58>>stream\nBT/F 9 Tf 9 9 Td(Order B7 ships on Monday, by lorry.)Tj ET\n"
    b"endstream endobj\ntrailer<</Root 1 0 R>>"
)


@pytest.fixture
def site(tmp_path):
    """The address at which `tmp_path` is served."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def images(request):
    contents = (m["content"] for m in request.messages if isinstance(m["content"], list))
    return [p["image_url"]["url"] for parts in contents for p in parts if "image_url" in p]


def test_an_image_as_a_path_bytes_or_a_url(wire, tmp_path, site):
    (tmp_path / "图 1").write_bytes(PIXEL)
    inline = [
        tmp_path / "图 1",
        PIXEL,
        bytearray(PIXEL),
        ("a.txt", PIXEL),
        PIXEL_URL,
        f"{site}/图 1",
    ]
    played = play(["A dot."], wire, files=[*inline, f"{site}/b.PNG?size=2"])
    assert images(played.requests[0]) == [*[PIXEL_URL] * len(inline), f"{site}/b.PNG?size=2"]


def test_an_image_is_fetched_for_a_server_that_takes_no_links(tmp_path, site):
    (tmp_path / "a.png").write_bytes(PIXEL)
    played = play(
        ["A dot."], name="ollama:m", server={"provider": "ollama"}, files=[f"{site}/a.png"]
    )
    assert images(played.requests[0]) == [PIXEL_URL]


def photo():
    return ["Taken.", Media.of(PIXEL, "image/png"), Media.of(FILM, "video/mp4", "clip")]


def test_a_tool_may_return_media(wire):
    request = play([[Call("photo")] * 2, "A dot."], wire, tools=[photo]).requests[1]
    assert images(request) == [PIXEL_URL] * 2
    assert ("video clip, which" in request.results[0]) == (wire["protocol"] != "chat")


def test_a_model_that_cannot_see_is_told_of_a_tools_image():
    known = play([Call("photo"), "Done."], name="qwen3.7-max", tools=[photo])
    script = [Call("photo"), Failure(400, "m is not a multimodal model"), "Done."]
    for played in (known, play(script, tools=[photo])):
        assert all(isinstance(m["content"], str) for m in played.requests[-1].messages)
        assert "cannot see" in played.told[0]


def test_the_users_own_file_is_never_dropped():
    refusal = Failure(400, "m is not a multimodal model")
    assert len(play([refusal], files=[PIXEL], fails=errors.RequestError).requests) == 1
    for name, file in [("qwen3.7-max", PIXEL), ("claude-opus-5-6", FILM), ("gpt-6-sol", FILM)]:
        played = play([], name=name, files=[file], fails=errors.RequestError)
        assert "Use a vision model" in str(played.error) and not played.requests


def test_video_goes_to_a_model_that_takes_it_and_does_not_block_the_next(tmp_path):
    with ScriptedServer(["A cat.", "Grey."]) as server:
        for name, files in [("qwen3.8-max", [FILM]), ("claude-opus-5-6", [])]:
            agent = Agent(Model(name, base_url=server.url), journal=tmp_path / "runs.db")
            agent.run("What is it?", files=files, conversation="c")
    first, second = (request.messages[0]["content"] for request in server.requests)
    assert first[0]["video_url"]["url"].startswith("data:video/mp4;base64,")
    assert "cannot see" in second


def test_a_document_is_read_whatever_its_name(tmp_path, site):
    import docx

    word = docx.Document()
    word.add_paragraph("Order B7 ships")
    word.save(saved := io.BytesIO())
    (tmp_path / "2401.123").write_bytes(PDF)
    files = [
        PDF,
        f"{site}/2401.123",
        saved.getvalue(),
        ('a">.txt', "\ufeffOrder B7 ships".encode()),
    ]
    content = play(["Monday."], files=files).requests[0].messages[0]["content"]
    assert content.count("Order B7 ships") == 4 and 'name="a&quot;&gt;.txt"' in content


def test_a_document_given_as_media_goes_as_it_is(wire):
    document = Media.of(PDF, "application/pdf", "a.pdf")
    assert document.data in str(play(["Monday."], wire, files=[document]).bodies)


def test_a_bad_file_is_refused_before_any_request(tmp_path, site):
    login = site.replace("//", "//me:hunter2@")
    for files, words in [
        ([tmp_path / "absent.png"], "No such file"),
        ([tmp_path], "Is a directory"),
        (["a\0b"], "Check the path"),
        ([f"{login}/absent.pdf?token=hunter2"], "404"),
        (["data:image/png;base64,???"], "cannot be read"),
        ([b""], "is empty"),
        ([("a.txt", bytes(range(256)))], "is not text"),
        (io.BytesIO(PIXEL), "file.read()"),
        ([None], "not NoneType"),
        ([PIXEL] * (MAX_FILES + 1), "up to 100"),
    ]:
        played = play([], files=files, fails=errors.ConfigError)
        assert words in str(played.error) and "hunter2" not in str(played.error)
