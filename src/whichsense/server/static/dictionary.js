// A word's senses by homonym group, and the hypernym tree around one of them.

import { get } from "./api.js";
import { $, POS, fill, h, note, spaced } from "./parts.js";

function entry(sense) {
  const facts = `${POS[sense.pos]} ${sense.number}${sense.count ? ` · seen ${sense.count}×` : ""}`;
  const button = h(
    "button.entry",
    { value: sense.sense, onclick: () => walk(sense.sense, true) },
    h("small", {}, `${spaced(sense.lemma)}, ${facts}`),
    sense.gloss,
  );
  return h("li", {}, button);
}

function groups(senses) {
  const numbers = [...new Set(senses.map((sense) => sense.group))];
  return [
    note("Senses in one group are related (polysemy). Groups only share a spelling (homonymy). They are estimated from meaning, not etymology."),
    numbers.map((number) =>
      h(
        "section.group",
        {},
        h("h3.heading", {}, `Group ${number}`),
        h("ul", {}, senses.filter((sense) => sense.group === number).map(entry)),
      ),
    ),
  ];
}

const step = (sense) =>
  h("li", {}, h("button.link", { title: sense.gloss ?? "", onclick: () => walk(sense.sense, true) }, sense.synonyms[0]));

function tree(sense) {
  const related = (...names) => names.flatMap((name) => sense.relations[name] ?? []);
  const above = sense.hypernym_path.slice(1).reverse();
  const others = related("hypernym", "instance_hypernym").filter((s) => s.sense !== above.at(-1)?.sense);
  const below = related("hyponym", "instance_hyponym");
  const list = (heading, name, senses) =>
    senses.length > 0 && [h("h3.heading", {}, heading), h(name, {}, senses.map(step))];
  return [
    list("More general", "ol.path", above),
    h(
      "div.current",
      { tabIndex: -1 },
      h("b", {}, sense.synonyms.join(", ")),
      h("p.gloss", {}, sense.gloss),
      sense.examples.slice(0, 2).map((example) => h("p.example", {}, example)),
      h("small.name", {}, sense.name),
    ),
    list("Also a kind of", "ul.kinds", others),
    list("More specific", "ul.kinds", below),
    above.length + below.length === 0 && note("This sense has no place in the hypernym tree."),
  ];
}

async function walk(id, focus) {
  for (const button of $("entries").querySelectorAll(".entry")) button.ariaCurrent = String(button.value === id);
  const shown = await fill($("tree"), async () => tree(await get("sense", { id })));
  if (shown && focus) $("tree").querySelector(".current")?.focus();
}

/** Show a word's senses, and the tree around the one with this id, or around its first. */
export async function lookUp(word, id) {
  $("headword").value = spaced(word);
  let senses = [];
  if (!(await fill($("entries"), async () => groups((senses = await get("senses", { word })))))) return;
  const sense = senses.find((sense) => sense.sense === id) ?? senses[0];
  await (sense ? walk(sense.sense, false) : fill($("tree"), () => []));
}

$("look-up").onsubmit = (event) => {
  event.preventDefault();
  lookUp($("headword").value);
};
