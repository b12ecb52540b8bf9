// Talking to the server. Every address is relative, so the page works under any prefix.

import { h } from "./dom.js";
import { t } from "./words.js";

const TOKEN = `callwright.token ${location.pathname}`;
const SILENCE_MS = 30_000;
const WAITING_MS = 3000;
// A long record is drawn this many events at a time, with room for input in between.
const BATCH = 300;

/** Says "unauthorized", "connection" (see `online`) and "change" (something was posted). */
export const bus = new EventTarget();
export let online = true;

export const token = () => localStorage.getItem(TOKEN);

export function setToken(value) {
  if (value) localStorage.setItem(TOKEN, value);
  else localStorage.removeItem(TOKEN);
}

function setOnline(value) {
  if (online === value) return;
  online = value;
  bus.dispatchEvent(new Event("connection"));
}

async function send(path, query, options = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const headers = { ...options.headers, ...(token() && { Authorization: `Bearer ${token()}` }) };
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(given)}`, { ...options, headers });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    setOnline(false);
    throw new Error(t("The server cannot be reached. Check the connection and try again."));
  }
  setOnline(![502, 503, 504].includes(response.status));
  if (response.ok) return response;
  if (response.status === 401) bus.dispatchEvent(new Event("unauthorized"));
  const body = await response.json().catch(() => null);
  const message = body?.error?.message ?? t("The server answered {}.", response.status);
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = async (path, query = {}, signal) => (await send(path, query, { signal })).json();
export const getBlob = async (path, query) => (await send(path, query)).blob();

export async function getFile(path, query) {
  const response = await send(path, query);
  return new File([await response.blob()], decodeURIComponent(response.headers.get("X-File-Name")));
}

/** A `body` that is a string is sent as it is. */
export async function post(path, query, body = {}) {
  const response = await send(path, query, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  bus.dispatchEvent(new Event("change"));
  return response.json();
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const download = async (path, query, name) => save(await getBlob(path, query), name);

/** Waits `ms`, or until something was posted or the network is back. A hidden tab waits longer. */
export function rest(ms) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const wake = () => (listening.abort(), clearTimeout(timer), resolve());
    const timer = setTimeout(wake, document.hidden ? ms * 5 : ms);
    bus.addEventListener("change", wake, listening);
    window.addEventListener("online", wake, listening);
    document.addEventListener("visibilitychange", wake, listening);
  });
}

/**
 * Calls `show(events, run)` with each batch of a run's events and its status, until the run is
 * over. No recorded event comes twice. A "Status" event opens each connection, and the deltas of
 * a reply in progress then start again from its beginning.
 */
export async function follow(id, signal, show) {
  let seq = 0;
  let run = { id, status: "queued" };
  while (!signal.aborted) {
    const changed = rest(WAITING_MS);
    try {
      for await (const events of stream({ run: id, seq }, signal)) {
        for (const event of events) {
          if (event.type === "Unreadable") throw Object.assign(event, { status: 500 });
          if (event.type === "Status") run = event;
          else if (event.seq > run.seq) run = { ...run, status: "running", idle: false };
          if (event.type !== "Status" && event.seq) seq = event.seq;
        }
        show(events, run);
      }
    } catch (error) {
      if (signal.aborted) return;
      if ([404, 500].includes(error.status)) {
        show([], (run = { ...run, status: "unreadable", reason: error.message }));
      }
      if (error.status === 404) return;
    }
    if (["done", "stopped"].includes(run.status) && seq >= run.seq) return;
    await (run.status === "running" ? rest(1000) : changed);
  }
}

async function* stream(query, signal) {
  const silence = new AbortController();
  let timer;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), SILENCE_MS);
  };
  try {
    expectMore();
    const response = await send("events", query, {
      signal: AbortSignal.any([signal, silence.signal]),
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let partial = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      expectMore();
      const lines = chunk.value.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop();
      const data = lines.filter((line) => line.startsWith("data: "));
      for (let at = 0; at < data.length; at += BATCH) {
        if (at) await new Promise((resolve) => setTimeout(resolve));
        yield data.slice(at, at + BATCH).map((line) => JSON.parse(line.slice(6)));
      }
    }
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}
