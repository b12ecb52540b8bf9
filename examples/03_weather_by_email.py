"""A call that depends on another's result, and approval before an email leaves."""

import json
import sys
from datetime import date

from scripted import model
from standins import AmapServer, SmtpServer

from callwright import Agent
from callwright.testing import Call
from callwright.toolkit import Email, Weather

TASK = "查一下北京的天气，然后发邮件给 admin@example.com"


def write_email(request):
    body = "{place}{weather}，{temperature_c}°C。".format(**json.loads(request.results[-1]))
    return Call("send_email", {"to": "admin@example.com", "subject": "北京天气", "body": body})


script = [Call("get_weather", {"city": "北京"}), write_email, "天气已发给 admin@example.com。"]

with (
    AmapServer(today=date(2026, 12, 25)) as amap,  # So that a real model gets the same text daily.
    SmtpServer(tls="starttls", login=("ops", "standin-password")) as smtp,
):
    weather = Weather(amap_key=amap.key, amap_url=amap.url)
    email = Email(smtp.url, sender=smtp.sender, ca_file=smtp.ca_file)
    agent = Agent(model(script), tools=[weather.get_weather, email])

    result = agent.run(sys.argv[1] if sys.argv[1:] else TASK)
    while result.status == "paused":
        for call in result.pending:
            print(f"Approving {call.name} with {len(smtp.messages)} sent so far: {call.arguments}")
        result = agent.resume(result.run_id, approve=[call.id for call in result.pending])

    print(result.text)
    for message in smtp.messages:
        print(f"Delivered to {message['To']}: {message.get_content().strip()}")
