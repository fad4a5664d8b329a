// The server, and what the browser remembers.

/** Return the answer's JSON, or throw an Error with the server's reason and `status`. */
export async function call(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  let response;
  try {
    response = await fetch(`api/${path}`, { method, headers, signal, body: JSON.stringify(body) });
  } catch (error) {
    throw signal?.aborted ? error : new Error("the server does not answer: is it still running?");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const reason = answer?.error ?? `the server failed with status ${response.status}`;
  throw Object.assign(new Error(reason), { status: response.status });
}

/** Return a function that posts to `path`, and drops the request before it, whose answer is stale. */
export function latest(path, show, fail) {
  let pending;
  return async (body) => {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    try {
      const answer = body && (await call("POST", path, body, signal));
      if (!signal.aborted) show(answer);
    } catch (error) {
      if (!signal.aborted) fail(error);
    }
  };
}

export const bounds = async () => (await call("GET", "bounds")).rows;
export const strategies = async () => (await bounds()).filter((row) => row.own_strategy);

/** A JSON value under a key. A browser may forbid storage, and then nothing is remembered. */
export function remembered(key, storage = "sessionStorage") {
  const attempt = (action) => {
    try {
      return action(window[storage]);
    } catch {
      return null;
    }
  };
  return {
    get: () => attempt((store) => JSON.parse(store.getItem(`cpmind.${key}`))),
    set: (value) => attempt((store) => store.setItem(`cpmind.${key}`, JSON.stringify(value))),
  };
}
