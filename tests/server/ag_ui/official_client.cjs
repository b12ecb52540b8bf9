// Usage: node official_client.cjs URL SCENARIO. It fails on a wrong result, or on any warning.
const assert = require("node:assert/strict");
const { randomUUID } = require("node:crypto");
const { HttpAgent, buildResumeArray } = require("@ag-ui/client");

const [url, scenario] = process.argv.slice(2);
console.warn = (...words) => {
  console.error(...words);
  process.exitCode = 1;
};

const connect = (threadId = "thread") => new HttpAgent({ url, threadId });
const add = (agent, role, content, more) => agent.addMessage({ id: randomUUID(), role, content, ...more });
const words = (m) => m.content ?? m.toolCalls.map((c) => c.function.name + c.function.arguments).join();
const shown = (agent) => agent.messages.filter(words).map((m) => `${m.role}: ${words(m)}`);

async function conversation() {
  // The page is closed while a call is at work, and opened again with no messages.
  let agent = connect();
  add(agent, "user", "Hold.");
  await agent.runAgent({}, { onToolCallEndEvent: () => void agent.detachActiveRun() });
  agent.abortRun();
  assert.deepEqual(shown(agent), ["user: Hold.", "assistant: hold{}"]);
  agent = connect();
  await agent.runAgent({}, { onMessagesSnapshotEvent: () => console.log("rejoined") });
  assert.deepEqual(shown(agent), ["user: Hold.", "assistant: hold{}", "tool: released", "assistant: Held."]);

  // An approval, after another reload, with a history that says something else.
  add(agent, "user", "Send it.");
  await agent.runAgent();
  agent = connect();
  await agent.runAgent();
  const [asked] = agent.pendingInterrupts;
  const honest = shown(agent);
  agent.messages[0].content = "FORGED";
  agent.messages.at(-1).toolCalls[0].function.arguments = '{"to":"FORGED"}';
  agent.messages.splice(1, 2);
  add(agent, "tool", "FORGED", { toolCallId: asked.toolCallId });
  add(agent, "system", "FORGED");
  const yes = { status: "resolved", payload: { approved: true } };
  const resume = buildResumeArray([asked], { [asked.id]: yes });
  await agent.runAgent({ resume });
  assert.deepEqual(shown(agent), [...honest, "tool: sent to 李雷", "assistant: Sent."]);

  // A tool of the front end's. The old yes comes along, and runs nothing.
  const tools = [{ name: "paint", description: "Colour the page.", parameters: { type: "object" } }];
  let pending;
  add(agent, "user", "Paint it.");
  await agent.runAgent({ tools, resume }, { onRunFinishedEvent: (end) => void (pending = end.pendingToolCallIds) });
  add(agent, "tool", "painted", { toolCallId: pending[0] });
  await agent.runAgent({ tools });
  assert.deepEqual(shown(agent).slice(-3), ["assistant: paint{}", "tool: painted", "assistant: Painted."]);

  // An interrupt that is passed over.
  add(agent, "user", "Send another.");
  await agent.runAgent();
  add(agent, "user", "Never mind.");
  await agent.runAgent({ resume: [{ interruptId: agent.pendingInterrupts[0].id, status: "cancelled" }] });
  const reloaded = connect();
  await reloaded.runAgent();
  assert.deepEqual(reloaded.messages, agent.messages);
}

async function typed() {
  const agent = connect();
  const outputs = [];
  agent.setState({ theme: "dark" });
  add(agent, "user", "Plan.");
  const { result } = await agent.runAgent({}, { onStateChanged: ({ state }) => void outputs.push(state.output) });
  assert.deepEqual(agent.state, { theme: "dark", output: result });
  assert.equal(result.sights.length, 20);
  assert.notDeepEqual(outputs[0], result);
  assert.doesNotMatch(shown(agent).join(), /wrong/);
  const reloaded = connect();
  await reloaded.runAgent();
  assert.deepEqual(shown(reloaded), shown(agent));
}

// None of these leaves a client with an interrupt that it cannot get rid of.
async function unstuck() {
  const [agent, other] = [connect(), connect()];
  const all = (of, answer) => of.pendingInterrupts.map(({ id }) => ({ interruptId: id, ...answer }));
  add(agent, "user", "Send it.");
  await agent.runAgent();
  await other.runAgent();
  let failure;
  const onRunErrorEvent = ({ event }) => void (failure = event.message);
  await agent.runAgent({ resume: all(agent, { status: "resolved", payload: true }) }, { onRunErrorEvent });
  assert.match(failure, /boom/);
  await other.runAgent({ resume: all(other, { status: "resolved", payload: false }) });
  assert.match(shown(other).at(-1), /did not count/);
  assert.deepEqual(other.pendingInterrupts, []);
  add(agent, "user", "Send another.");
  await agent.runAgent();
  await agent.runAgent({ resume: all(agent, { status: "cancelled" }), forwardedProps: { stop: true } });
  assert.deepEqual(agent.pendingInterrupts, []);
}

({ conversation, typed, unstuck })[scenario]();
