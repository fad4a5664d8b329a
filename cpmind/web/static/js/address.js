// The address holds what a reload or a shared link must bring back: #section?name=value.

export function address() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  return { name: name || "break", params: new URLSearchParams(query) };
}

/** Write a section's state into the address, as a `step` if the browser's Back should undo it. */
export function keepInAddress(root, params, step = false) {
  const query = `${new URLSearchParams(params)}`.replaceAll("%2C", ",");
  if (root.hidden) return;
  try {
    history[step ? "pushState" : "replaceState"](null, "", `#${root.id}${query && "?"}${query}`);
  } catch {
    // Safari refuses very frequent changes, and the next one makes up for this.
  }
}
