import asyncio
from pathlib import Path

from common import KEY, MODEL, OPTIONS, PROMPT, STEP, URL, read_inbox, send_email
from pydantic_ai import Agent, DeferredToolRequests, Tool
from pydantic_ai.conversation import ConversationTypeAdapter
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

capabilities = []
if "harness" in OPTIONS:
    import pydantic_ai_harness as harness
    from pydantic_ai_harness.step_persistence import SqliteStepStore

    store = SqliteStepStore(database="runs.db")
    capabilities = [
        harness.RepairToolArguments(),
        harness.ToolBudgets(refuse_repeats={"send_email"}),
        harness.PromptInjectionDefender(block_high_risk=True),
        harness.StepPersistence(store=store, run_id="run"),
    ]
agent = Agent(
    OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=URL, api_key=KEY)),
    tools=[read_inbox, Tool(send_email, requires_approval="approval" in OPTIONS)],
    output_type=[str, DeferredToolRequests] if "approval" in OPTIONS else str,
    capabilities=capabilities,
)
saved = Path("conversation.json")


async def consume(context, events):
    async for _ in events:
        pass


if STEP == "start":
    handler = consume if "streaming" in OPTIONS else None
    result = agent.run_sync(PROMPT, event_stream_handler=handler)
    saved.write_bytes(ConversationTypeAdapter.dump_json(result.conversation))
    print(repr(result.output) if isinstance(result.output, str) else "paused")
elif "approval" in OPTIONS:
    conversation = ConversationTypeAdapter.validate_json(saved.read_bytes())
    answer = conversation.deferred_tool_requests.build_results(approve_all=True)
    print(repr(agent.run_sync(conversation=conversation, deferred_tool_results=answer).output))
else:
    unknown = asyncio.run(store.list_unresolved_tool_effects(run_id="run"))
    print("unresolved:", *(effect.tool_name for effect in unknown))
