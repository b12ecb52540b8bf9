// The browser's one stream. This runs as a worker that its tabs share, since a browser allows a
// server only six connections. Tabs say what they watch; live.js is their side.

const SILENCE_MS = 30_000;
const RETRY_MS = 1000;
// A long record reaches a tab this many events at a time, with room for input in between.
const BATCH = 300;

// By a key of their own. Each has its `tab`, its `id` there, the `user` that the tab was drawn for,
// and a `view` or a run's `events`.
const watches = new Map();
let keys = 0;
let token = null;
let online = true;
let connection = new AbortController();
let timer;

function serve(tab) {
  tab.onmessage = ({ data: { add = [], drop = [], leave, signedIn = token } }) => {
    // Once somebody signs out or in, nothing more of the last owner's is passed on.
    if (signedIn !== token) watches.clear();
    token = signedIn;
    for (const watch of add) watches.set(String(++keys), { ...watch, tab });
    for (const [key, watch] of watches)
      if (watch.tab === tab && (leave || drop.includes(watch.id))) watches.delete(key);
    if (!online) tab.postMessage({ online });
    reconnect(0);
  };
}

function reconnect(ms) {
  connection.abort();
  clearTimeout(timer);
  if (watches.size) timer = setTimeout(connect, ms);
}

async function connect() {
  const { signal } = (connection = new AbortController());
  const asked = { views: {}, events: {} };
  for (const [key, { view, events }] of watches)
    asked[view ? "views" : "events"][key] = view ?? events;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (setOnline(false), reconnect(0)), SILENCE_MS);
  };
  try {
    expectMore();
    const response = await fetch("../../api/watch", {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(asked),
      signal,
    });
    if (response.status === 401) {
      clearTimeout(timer);
      const signedOut = await refusalIn(response);
      return signal.aborted || tellAll({ signedOut });
    }
    if (response.status >= 400 && response.status < 500) await passOnRefusal(response, asked.views);
    if (!response.ok) throw new Error(response.statusText);
    setOnline(true);
    dropOthers(response.headers.get("X-Page-User"));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let partial = "";
    for (let chunk; !(chunk = await reader.read()).done && !signal.aborted;) {
      expectMore();
      const lines = chunk.value.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop();
      passOn(lines.filter((line) => line.startsWith("data: ")).map((line) => line.slice(6)));
    }
  } catch {
    if (!signal.aborted) setOnline(false);
  }
  if (!signal.aborted) reconnect(RETRY_MS);
}

/** The cookie may have changed, and a tab must not show one user's runs among another's. */
function dropOthers(user) {
  for (const [key, watch] of watches) {
    if (user === null || watch.user === user) continue;
    watch.tab.postMessage({ signedOut: { code: "other_user" } });
    watches.delete(key);
  }
}

async function refusalIn(response) {
  const body = await response.json().catch(() => null);
  return { ...body?.error, status: response.status };
}

/** Waiting will not help, so each view says why it is not shown. */
async function passOnRefusal(response, views) {
  const error = await refusalIn(response);
  passOn(Object.keys(views).map((to) => JSON.stringify({ to, error })));
}

function passOn(lines) {
  const batches = new Map();
  const flush = (watch) => {
    if (batches.has(watch)) watch.tab.postMessage({ id: watch.id, events: batches.get(watch) });
    batches.delete(watch);
  };
  for (const line of lines) {
    const { to, event, ...message } = JSON.parse(line);
    const watch = watches.get(to);
    if (!watch) continue;
    if (event) {
      watch.events.after = event.seq ?? watch.events.after;
      if (!batches.has(watch)) batches.set(watch, []);
      if (batches.get(watch).push(event) === BATCH) flush(watch);
    } else if (line !== watch.last) {
      // A new connection sends every view again. Events go first, so that no status outruns them.
      watch.last = line;
      [...batches.keys()].forEach(flush);
      watch.tab.postMessage({ id: watch.id, ...message });
      if (message.end) watches.delete(to);
    }
  }
  [...batches.keys()].forEach(flush);
}

function setOnline(value) {
  if (online !== value) tellAll({ online: (online = value) });
}

function tellAll(message) {
  for (const tab of new Set([...watches.values()].map(({ tab }) => tab))) tab.postMessage(message);
}

if ("onconnect" in self) self.onconnect = ({ ports }) => serve(ports[0]);
else serve(self);
