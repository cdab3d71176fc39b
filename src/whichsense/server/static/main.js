// The text with its senses, and the tabs about the selected word.

import { get, post } from "./api.js";
import { lookUp } from "./dictionary.js";
import { comparison, ranking } from "./evidence.js";
import { EXAMPLES } from "./examples.js";
import { suggest } from "./own.js";
import { $, arrowKeys, bar, fill, h, note, percent, selectAmong, senseName, spaced } from "./parts.js";

const WORDS_AT_A_TIME = 1500;
const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => $(tab.getAttribute("aria-controls"));
const health = get("health");
let selection = null; // { text, points, method, example, record }
const drawn = new Set(); // the panels that show this selection

const VIEWS = {
  ranking: (now) => fill($("ranking"), () => (now ? ranking(now, browse) : note("Select a word to see its senses."))),
  compare: (now) =>
    fill($("compare"), async () =>
      now ? comparison(now, (await health).methods) : note("Select a word to compare the methods on it."),
    ),
  dictionary: (now) => now && lookUp(now.record.lemma, now.record.sense),
  own: (now) => {
    const word = spaced(now?.record.lemma ?? "");
    suggest(word, now?.example?.word === word ? now.example.senses : undefined);
  },
};

function openTab(chosen = tabs.find((tab) => tab.ariaSelected === "true")) {
  selectAmong(tabs, chosen, "ariaSelected");
  for (const tab of tabs) panelOf(tab).hidden = tab !== chosen;
  const { id } = panelOf(chosen);
  if (!drawn.has(id)) VIEWS[id](selection);
  drawn.add(id);
}

function browse(sense) {
  drawn.add("dictionary");
  lookUp(sense.lemma, sense.sense);
  openTab($("tab-dictionary"));
  $("tab-dictionary").focus();
}

function select(chosen, button) {
  selection = chosen;
  selectAmong($("tagged").querySelectorAll(".word"), button, "ariaPressed");
  drawn.clear();
  openTab();
}

function wordButton(tagged, record, punctuation) {
  const button = h(
    "button.word",
    { tabIndex: -1, title: `${senseName(record)}, ${percent(record.confidence)}: ${record.gloss ?? ""}` },
    h("span.written", {}, tagged.points.slice(record.start, record.end).join(""), punctuation),
    bar(record.confidence),
    h("small", {}, record.gloss ?? record.sense),
  );
  button.onclick = (event) => {
    select({ ...tagged, record }, button);
    // On a phone the tabs lie below the text. A key press has no detail, and keeps its place.
    if (event.detail && $("inspector").offsetTop > $("tagged").offsetTop) $("inspector").scrollIntoView();
  };
  return button;
}

/** The text from one record on, with a button for the rest if it is long. */
function passage(tagged, records, first) {
  const plain = (from, to) => tagged.points.slice(from, to).join("");
  const last = Math.min(first + WORDS_AT_A_TIME, records.length);
  const pieces = records.slice(first, last).flatMap((record, at) => {
    // Punctuation stays with its word, which may be much narrower than the gloss below it.
    const [, punctuation, rest] = plain(record.end, records[first + at + 1]?.start).match(/^(\p{P}{0,3})(.*)$/su);
    return [wordButton(tagged, record, punctuation), rest];
  });
  if (first === 0) pieces.unshift(plain(0, records[0].start));
  if (last === records.length) return pieces;
  const more = h("button.link", {}, ` … show more of the ${(records.length - last).toLocaleString()} words left`);
  more.onclick = () => {
    const rest = passage(tagged, records, last);
    more.replaceWith(...rest);
    rest[0].focus();
  };
  return [...pieces, more];
}

async function tag() {
  const text = $("text").value;
  const example = EXAMPLES.find((example) => example.text === text);
  // The server counts code points, where a JavaScript string counts UTF-16 units.
  const tagged = { text, points: Array.from(text), method: $("method").value || undefined, example };
  let records = [];
  const shown = await fill($("tagged"), async () => {
    records = await post("tag", { text, method: tagged.method });
    if (!records.length) return note(text.trim() ? "No word here has a sense in the inventory." : "Type or paste a text, or pick an example.");
    return [
      h("div.text", {}, passage(tagged, records, 0)),
      note("Select a word, or move with ← and →. Its bar shows how sure the method is."),
    ];
  });
  if (!shown) return;
  const kept = selection?.text === text && selection.record.start;
  const wanted = (record) => (kept === false ? record.word.toLowerCase() === example?.word : record.start === kept);
  const at = Math.max(0, records.slice(0, WORDS_AT_A_TIME).findIndex(wanted));
  select(records.length ? { ...tagged, record: records[at] } : null, $("tagged").querySelectorAll(".word")[at]);
}

function start(example) {
  $("text").value = example.text;
  tag();
}

$("ask").onsubmit = (event) => {
  event.preventDefault();
  tag();
};
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) tag();
};
$("method").onchange = tag;
$("glossed").onchange = () => $("tagged").classList.toggle("plain", !$("glossed").checked);
$("examples").append(
  ...EXAMPLES.map((example) => h("button", { type: "button", onclick: () => start(example) }, example.title)),
);
for (const tab of tabs) tab.onclick = () => openTab(tab);
arrowKeys(tabs[0].parentElement, "[role=tab]", openTab);
arrowKeys($("tagged"), ".word", (word) => word.click());
openTab(tabs[0]);

fill($("tagged"), async () => {
  const { method, methods } = await health;
  $("method").append(...methods.map((name) => new Option(name, name, name === method, name === method)));
  // The browser may have restored a text, or the user begun one.
  if ($("text").value) tag();
  else start(EXAMPLES[0]);
});
