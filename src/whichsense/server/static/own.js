// The user's own senses: defining them, trying them on the text, and saving them.

import { post, send } from "./api.js";
import { $, confidence, fill, h, located, note, quotation } from "./parts.js";

const MOST_RESULTS = 200;
let edited = false;

function addSense(values = {}) {
  const fieldset = $("own-sense").content.firstElementChild.cloneNode(true);
  for (const [name, value] of Object.entries(values)) fieldset.elements[name].value = value;
  fieldset.querySelector("button").onclick = () => {
    edited = true;
    fieldset.remove();
    $("add-sense").focus();
  };
  $("own-senses").append(fieldset);
  return fieldset;
}

/** Start the form with a word and some senses, unless the user has typed in it. */
export function suggest(word, senses = [{}, {}]) {
  if (edited) return;
  $("own-word").value = word;
  $("own-senses").replaceChildren();
  senses.forEach((sense) => addSense(sense));
  fill($("own-results"), () => []);
}

function defined() {
  const senses = new Map();
  for (const { elements } of $("own-senses").children) {
    const label = elements.label.value.trim();
    if (senses.has(label)) throw new Error(`Two senses have the label “${label}”.`);
    senses.set(label, {
      gloss: elements.gloss.value,
      cues: elements.cues.value.split(","),
      examples: elements.examples.value.split("\n"),
    });
  }
  if (!senses.size) throw new Error("Add a sense first.");
  return { [$("own-word").value.trim()]: Object.fromEntries(senses) };
}

async function trial() {
  const text = $("text").value;
  const word = $("own-word").value.trim();
  const request = { text, word, senses: defined(), method: $("method").value || undefined, context: true };
  const records = await post("tag", request);
  if (!records.length) throw new Error(`“${word}” does not occur in the text.`);
  const points = Array.from(text);
  const result = (record) =>
    h(
      "li",
      {},
      h("div.row", {}, h("span.name", {}, record.sense), confidence(record.confidence)),
      quotation(points, located(points, record, record.context)),
      record.fallback && note("The context gave no evidence for any of your senses."),
    );
  return [
    h("ul.results", {}, records.slice(0, MOST_RESULTS).map(result)),
    records.length > MOST_RESULTS && note(`and ${records.length - MOST_RESULTS} more`),
  ];
}

async function download() {
  const file = await (await send("senses-file", { senses: defined() })).blob();
  const link = h("a", { href: URL.createObjectURL(file), download: "senses.toml" });
  link.click();
  URL.revokeObjectURL(link.href);
  return h("p.note", { role: "status" }, "Use it with ", h("code", {}, "whichsense tag --senses senses.toml"));
}

$("define").oninput = () => (edited = true);
$("define").onsubmit = async (event) => {
  event.preventDefault();
  await fill($("own-results"), trial);
  $("own-results").scrollIntoView({ block: "nearest" });
};
$("download").onclick = () => $("define").reportValidity() && fill($("own-results"), download);
$("add-sense").onclick = () => addSense().elements.label.focus();
