// Requests to the server. Every address is relative, so the page works under any prefix.

import { h } from "./dom.js";
import { Problem } from "./problems.js";

const PROBE_MS = 3000;

export const TOKEN = `callwright.token ${location.pathname}`;
// A tab acts only for whoever it was drawn for, even once another has signed in.
let current = localStorage.getItem(TOKEN);
/** Whom the tab was drawn for: their `owner` and `id_prefix`. */
export let user = null;

/**
 * Says "signedout" (a Problem in `detail`), "online" (true or false in `detail`) and "moved" (to
 * another address).
 */
export const bus = new EventTarget();

export const token = () => current;

export function setToken(value) {
  current = value;
  if (value) localStorage.setItem(TOKEN, value);
  else localStorage.removeItem(TOKEN);
}

/** Asks who is signed in, and acts for them alone from then on. */
export async function getSite(signal) {
  const { owner, id_prefix, ...site } = await get("site", {}, signal);
  user = { owner, id_prefix };
  return site;
}

async function send(path, query, options = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const headers = { ...options.headers, ...(token() && { Authorization: `Bearer ${token()}` }) };
  if (path !== "site") headers["X-Page-User"] = user.id_prefix;
  const response = await carried(
    fetch(`api/${path}?${new URLSearchParams(given)}`, { ...options, headers }),
  );
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw problem({ ...body?.error, status: response.status });
}

/** One that says the server is away has `over`, a promise that is kept once it answers again. */
export function problem(details) {
  const error = new Problem(details);
  if (error.signedOut) bus.dispatchEvent(new CustomEvent("signedout", { detail: error }));
  if (["unreachable", "gateway"].includes(error.code)) error.over = comeback ??= awaitServer();
  return error;
}

let comeback = null;

async function awaitServer() {
  const answers = () =>
    fetch("health", { cache: "no-store", signal: AbortSignal.timeout(5 * PROBE_MS) }).then(
      (response) => response.ok,
      () => false,
    );
  do await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
  while (!(await answers()));
  comeback = null;
}

/** The connection can also break while an answer is being read. */
const carried = (transfer) =>
  transfer.catch((error) => {
    throw error.name === "AbortError" ? error : problem({ code: "unreachable" });
  });

export const get = async (path, query = {}, signal) =>
  carried((await send(path, query, { signal })).json());

export const getBlob = async (path, query) => carried((await send(path, query)).blob());

export async function getFile(path, query) {
  const response = await send(path, query);
  const name = decodeURIComponent(response.headers.get("X-File-Name"));
  return new File([await carried(response.blob())], name);
}

export async function post(path, query, body = {}, signal) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body), signal };
  return carried((await send(path, query, options)).json());
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const download = async (path, query, name) => save(await getBlob(path, query), name);
