"""The toolkit under a real Agent, with a scripted model."""

from standins import AmapServer, SmtpServer
from support.toolkit import no_real_services  # noqa: F401

from callwright import Agent, Model
from callwright.testing import Call, ScriptedServer
from callwright.toolkit import Email, Translate, Weather


def agent(server, *tools):
    return Agent(Model("scripted", base_url=server.url, api_key="none"), tools=tools)


def test_weather_is_emailed_once_and_only_after_approval():
    def write(request):
        return Call(
            "send_email", {"to": "a@example.com", "subject": "天气", "body": request.results[0]}
        )

    script = [Call("get_weather", {"city": "北京"}), write, "已发送。"]
    with ScriptedServer(script) as model, AmapServer() as amap, SmtpServer() as smtp:
        weather = Weather(amap_key=amap.key, amap_url=amap.url)
        assistant = agent(model, weather, Email(smtp.url, sender=smtp.sender))
        paused = assistant.run("把北京的天气发给 a@example.com")
        assert paused.status == "paused" and not smtp.messages
        result = assistant.resume(paused.run_id, approve=[paused.pending[0].id])
    assert result.text == "已发送。" and amap.adcodes == ["110000"]
    (message,) = smtp.messages
    assert "晴" in message.get_content()


def test_translation_pieces_are_counted_steps_of_the_run():
    text = "\n\n".join(f"Paragraph {n} has a few words, enough to fill a piece." for n in range(6))

    def reply(request):
        if not request.tools:
            assert "into French" in request.messages[0]["content"]
            return request.messages[-1]["content"].upper()
        if request.results:
            return request.results[0]
        return Call("translate", {"text": text, "to": "French"})

    with ScriptedServer(reply) as model:
        result = agent(model, Translate(piece_tokens=20)).run("Translate it.")
    assert result.text == text.upper()
    assert result.usage.steps == len(model.requests) == 2 + 6
