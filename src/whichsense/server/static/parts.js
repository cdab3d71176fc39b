// Pieces that every view is built from. Text only ever enters the page as text nodes.

export const $ = (id) => document.getElementById(id);

export const POS = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

const nodes = (children) => [children].flat(Infinity).filter(Boolean);

/** An element, from "tag.class.class", its properties and its children. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  for (const child of nodes(children)) element.append(child);
  return element;
}

const latest = new WeakMap();

/** Fill an element with what `build` gives, or with its error, unless a later call overtakes it. */
export async function fill(element, build) {
  latest.set(element, build);
  element.ariaBusy = "true";
  let content;
  try {
    content = await build();
  } catch (error) {
    content = h("p.error", { role: "alert" }, error.message);
  }
  if (latest.get(element) !== build) return false;
  element.replaceChildren(...nodes(content));
  element.ariaBusy = "false";
  return true;
}

export const note = (text) => h("p.note", {}, text);

export const percent = (share) => `${Math.round(100 * share)}%`;

export function bar(share) {
  const filled = h("span", {});
  filled.style.width = percent(share);
  return h("span.bar", { ariaHidden: "true" }, filled);
}

export const confidence = (share) => h("span.confidence", {}, bar(share), percent(share));

export const senseName = (sense) => sense.name ?? sense.sense;

export const spaced = (lemma) => lemma.replaceAll("_", " ");

const WORD = /([\p{L}\p{N}]+)/u;

/** A text with the given words marked, in any case. */
export function marked(text, words) {
  const wanted = new Set(words.flatMap((word) => word.toLowerCase().split(WORD)));
  return text
    .split(WORD)
    .map((part, at) => (at % 2 && wanted.has(part.toLowerCase()) ? h("mark", {}, part) : part));
}

/** The text around an occurrence, with the given words marked. Offsets count code points. */
export function quotation(points, { start, end, from, to }, words = []) {
  const part = (low, high) => points.slice(low, high).join("");
  return h(
    "p.quotation",
    {},
    marked(part(from, start), words),
    h("b", {}, part(start, end)),
    marked(part(end, to), words),
  );
}

/** The span of a record or explanation, with the span of its sentence. */
export function located(points, { start, end }, sentence) {
  const reach = Math.max(0, start - sentence.length);
  const before = points.slice(reach, start).join("");
  const near = before + points.slice(start, start + sentence.length).join("");
  const from = reach + Array.from(near.slice(0, near.lastIndexOf(sentence, before.length))).length;
  return { start, end, from, to: from + Array.from(sentence).length };
}

/** Let arrow keys move among a container's items, which together take one stop of the Tab key. */
export function arrowKeys(container, selector, moved = () => {}) {
  container.addEventListener("keydown", (event) => {
    const items = [...container.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (at < 0 || to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const item = items.at(to % items.length);
    item.focus();
    moved(item);
  });
}

/** Make one of the items the selected one, and their stop for the Tab key. */
export function selectAmong(items, chosen, attribute) {
  for (const item of items) {
    item[attribute] = String(item === chosen);
    item.tabIndex = item === chosen ? 0 : -1;
  }
}
