// The server, and what the browser remembers.

import { h, quiet } from "./dom.js";

const BUSY = 409;
const BUSY_RETRY_MS = 500;
const SLOW_MS = 8000;
const HOPELESS_MS = 60_000;

/**
 * Return the answer's JSON, or throw an Error with the server's reason, `status` and `line`.
 * An error is `passing` if the same request may well work later. A slow request says so.
 */
export async function call(method, path, body, signal) {
  const patience = new AbortController();
  const stop = () => patience.abort();
  const alert = h("span", { role: "alert" }, "The server has not answered yet.");
  const notice = h("p.offer.card.toast", alert, quiet("Stop waiting", stop));
  const timers = [
    setTimeout(() => document.body.append(notice), SLOW_MS),
    setTimeout(stop, HOPELESS_MS),
  ];
  try {
    return await send(method, path, body, AbortSignal.any([patience.signal, signal ?? []].flat()));
  } finally {
    timers.forEach(clearTimeout);
    notice.remove();
  }
}

async function send(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = { method, headers, signal, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const status = response?.ok ? undefined : response?.status;
  if (status === BUSY) {
    await new Promise((resolve) => setTimeout(resolve, BUSY_RETRY_MS));
    return send(method, path, body, signal);
  }
  const silence = status
    ? `the server failed with status ${status}`
    : "the server does not answer: is it still running?";
  const passing = !status || status >= 500 || status === 408 || status === 429;
  throw Object.assign(new Error(answer?.error ?? silence), { status, passing, line: answer?.line });
}

/**
 * Return a function that posts to `path`, and drops the request before it, whose answer is stale.
 * With no way to `fail`, nobody waits for it.
 */
export function latest(path, show, fail) {
  let pending;
  const ask = (body) => {
    ask.drop();
    const { signal } = (pending = new AbortController());
    const unlessDropped = (action) => (outcome) => signal.aborted || action(outcome);
    const asked = (fail ? call : send)("POST", path, body, signal);
    asked.then(unlessDropped(show), unlessDropped(fail ?? Boolean));
  };
  ask.drop = () => pending?.abort();
  return ask;
}

export const bounds = async () => (await call("GET", "bounds")).rows;

/** A JSON value under a key. A browser may forbid storage, and then nothing is remembered. */
export function remembered(key) {
  const attempt = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };
  return {
    get: () => attempt((store) => JSON.parse(store.getItem(`cpmind.${key}`))),
    set: (value) => attempt((store) => store.setItem(`cpmind.${key}`, JSON.stringify(value))),
  };
}
