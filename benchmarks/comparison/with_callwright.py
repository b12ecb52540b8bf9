from common import KEY, MODEL, OPTIONS, PROMPT, STEP, URL, read_inbox, send_email

from callwright import Agent, Model, tool

kept = "crash" in OPTIONS or "approval" in OPTIONS
agent = Agent(
    Model(MODEL, base_url=URL, api_key=KEY),
    tools=[
        tool(read_inbox, untrusted="untrusted" in OPTIONS),
        tool(send_email, approval="approval" in OPTIONS),
    ],
    journal="runs.db" if kept else None,
)
if "streaming" in OPTIONS:
    *_, last = agent.stream(PROMPT)
    result = last.result
elif STEP == "start":
    result = agent.run(PROMPT, run_id="run" if kept else None)
else:
    result = agent.resume("run")
    if "approval" in OPTIONS:
        result = agent.resume("run", approve=[call.id for call in result.pending])
print(f"paused: {result.reason}" if result.pending else repr(result.text))
