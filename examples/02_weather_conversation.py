"""The Amap client, and a second turn that remembers the first."""

import json

from scripted import model
from standins import AmapServer

from callwright import Agent
from callwright.testing import Call
from callwright.toolkit import Weather


def report(request):
    weather = json.loads(request.results[-1])
    return "{place}{weather}，{temperature_c}°C。".format(**weather)


script = [
    Call("get_weather", {"city": "北京"}),
    report,
    Call("get_weather", {"city": "吉林市"}),
    report,
]

# With AMAP_API_KEY set, Weather() alone reaches the real service.
with AmapServer() as amap:
    agent = Agent(model(script), tools=[Weather(amap_key=amap.key, amap_url=amap.url)])
    for question in ("帮我查一下北京的天气", "吉林市呢？"):
        result = agent.run(question, conversation="weather")
        print(question, "→", result.text)
    print("adcodes:", *amap.adcodes)
