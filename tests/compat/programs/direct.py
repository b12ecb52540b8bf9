"""The model alone: the program runs the call itself."""

from qwen_agent.llm import get_chat_model

functions = [
    {
        "name": "time",
        "description": "The time in a city.",
        "parameters": {"type": "object", "properties": {"city": {"type": "string"}}},
    }
]
model = get_chat_model(llm())
messages = [{"role": "user", "content": "What time is it in Rome?"}]
*_, reply = model.chat(messages=messages, functions=functions, stream=True)
messages += [*reply, {"role": "function", "name": "time", "content": "12:00"}]
print(reply)
print(model.chat(messages, functions, stream=False, extra_generate_cfg={"top_p": 0.5}))
print(model.quick_chat("Thanks."))
