// Building the page. Text only ever becomes a text node, so nothing pasted can become markup.

const [ROOM_ABOVE, ROOM_BELOW] = [160, 12]; // pixels

/** h("button.primary", {onclick}, "Play"): a tag with classes, optional attributes, children. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (isShown(value)) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace the children. Lists are flattened, and false, null and undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = (value) => value !== false && value !== null && value !== undefined;

export const range = (length) => Array.from({ length }, (_, index) => index);
export const number = (value) => value.toLocaleString("en");
export const paragraphs = (lines) => lines.map((line) => h("p", line));

export function counted(count, noun, plural = "s") {
  return `${count ? number(count) : "no"} ${noun}${count > 1 ? plural : ""}`;
}

export function button(label, onclick, kind = "", attributes = {}) {
  return h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);
}

export const quiet = (label, onclick) => button(label, onclick, "quiet");
export const card = (title, ...children) => h("section.card", h("h2", title), children);
export const buttonRow = (...buttons) => h(".actions", buttons);

/** A large number over its label, which has another form for `one`. */
export function figure(value, label, one = label) {
  const shown = Number.isInteger(value) ? number(value) : value;
  return h(".figure", h("strong", shown), h("span", value === 1 ? one : label));
}

/** Bring the foot of a board onto the screen, with some of the rows above it. */
export function reveal(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (bottom > innerHeight || top < Math.min(ROOM_ABOVE, innerHeight - height - ROOM_BELOW))
    scrollBy(0, bottom + Math.min(ROOM_BELOW, Math.max(0, innerHeight - height)) - innerHeight);
}

/** An error as a sentence that comes into sight, with a button to `retry` if that may help. */
export function problem(error, retry, ...cures) {
  const text = error.message.charAt(0).toUpperCase() + error.message.slice(1);
  const alert = h("span.problem", { role: "alert" }, /[.?]$/.test(text) ? text : `${text}.`);
  const again = retry && error.passing && quiet("Try again", retry);
  const element = h("p.offer", alert, again, cures);
  queueMicrotask(() => element.scrollIntoView({ block: "nearest" }));
  return element;
}

/** Ask before something that cannot be undone. Resolves to whether the answer is yes. */
export const confirmed = (title, text, yes, no) => modal(title, h("p", text), [no, yes]);

export function modal(title, content, [no, yes]) {
  const choices = [
    button(no, () => dialog.close(), "primary"),
    yes && button(yes, () => dialog.close("yes")),
  ];
  const heading = h("h2.verdict", title);
  const dialog = h("dialog.card", { "aria-label": title }, heading, content, buttonRow(choices));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/** A line about the keyboard, with each key in brackets. */
export function keysLine(text) {
  const parts = text.split(/[[\]]/).map((part, index) => (index % 2 ? h("kbd", part) : part));
  return h("p.keys", parts);
}

/** The options of a list of numbers. */
export const numbered = (low, high, text = String) =>
  range(high - low + 1).map((index) => [low + index, text(low + index)]);

/** A labelled list. `options` holds [value, label] pairs. */
export function select(label, name, options) {
  const choices = options.map(([value, text]) => h("option", { value }, text));
  return h("label.field", h("span", label), h("select", { name }, choices));
}

/** A row of radio buttons, from [value, label] pairs. */
export function segments(legend, name, options) {
  const segment = ([value, text]) =>
    h("label", h("input", { type: "radio", name, value }), h("span", text));
  return h("fieldset.field", h("legend", legend), h(".segments", options.map(segment)));
}

/** A form that is never sent. */
export function form(name, onsubmit, attributes, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit();
  };
  return h(`form.${name}`, { ...attributes, onsubmit: submit }, children);
}

/** Tell a screen reader what has changed. */
export function announce(...sentences) {
  document.querySelector("#announcer").textContent = sentences.flat().filter(Boolean).join(" ");
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
