// One word's ranked senses, and what each method makes of it.

import { post } from "./api.js";
import { POS, confidence, fill, h, located, marked, note, quotation, senseName, spaced } from "./parts.js";

const SHOWN = 4;
const CLUES = 5;
const FALLBACK = "The context gave no evidence, so this is the commonest sense.";
const BY_SCORE = "This method ranks by score alone. Confidence also weighs how common each sense is.";
const SHARED = "Under each sense are the words that it shares, with what each adds to its score.";
const INFLUENTIAL = "Under each sense are the words that support it, with the probability it loses without each.";
const READ_EXAMPLES = ["extended-lesk", "corpus-lesk"];
const METHODS = {
  model: "The model that the server was started with.",
  neural: "An encoder reads the word in its context.",
  fast: "A small network weighs the words nearby.",
  "simplified-lesk": "Counts words shared by gloss and sentence.",
  "original-lesk": "Matches gloss against other words' glosses.",
  "extended-lesk": "Adds examples and related senses to the gloss.",
  "corpus-lesk": "Adds sentences that are tagged with the sense.",
  "first-sense": "Ignores the context: the baseline.",
};

const explain = ({ text, record }, method) => post("explain", { text, start: record.start, method });

const rounded = (number) => String(Number(number.toFixed(2)));

/** The sentence, with the evidence for the chosen sense marked. */
function sentence({ points }, explanation) {
  const inContext = Object.keys(explanation.reasons[0].words).filter((word) => explanation.context.includes(word));
  return quotation(points, located(points, explanation, explanation.sentence), inContext);
}

function clues({ words }) {
  const chips = Object.entries(words)
    .sort((a, b) => b[1] - a[1])
    .slice(0, CLUES)
    .map(([word, weight]) => h("span.clue", {}, word, h("small", {}, rounded(weight))));
  return chips.length > 0 && h("p.clues", {}, chips);
}

// Only original-lesk's note quotes a gloss that the sense shares words with.
const remark = (reason, method) =>
  reason.note && note(marked(reason.note, method === "original-lesk" ? reason.matches : []));

function rankedSense(reason, method, browse) {
  const name = reason.name
    ? h("button.link.name", { title: "Show in the dictionary", onclick: () => browse(reason) }, reason.name)
    : h("span.name", {}, reason.sense);
  return h(
    "li",
    {},
    h("div.row", {}, name, confidence(reason.confidence)),
    h("p.gloss", {}, marked(reason.gloss ?? "", reason.matches)),
    reason.examples.slice(0, 2).map((example) => h("p.example", {}, marked(example, reason.matches))),
    remark(reason, method),
    clues(reason),
  );
}

export async function ranking(selection, browse) {
  const explanation = await explain(selection, selection.method);
  const { reasons } = explanation;
  const items = reasons.map((reason) => rankedSense(reason, explanation.method, browse));
  const count = `${reasons.length} candidate ${reasons.length > 1 ? "senses" : "sense"}`;
  return [
    h("h2.headword", {}, spaced(reasons[0].lemma), h("small", {}, `${POS[reasons[0].pos]} · ${count}`)),
    sentence(selection, explanation),
    explanation.fallback && note(FALLBACK),
    !explanation.fallback && reasons.some((reason) => reason.confidence > reasons[0].confidence) && note(BY_SCORE),
    h("ol.ranking", {}, items.slice(0, SHOWN)),
    items.length > SHOWN &&
      h("details", {}, h("summary", {}, `${items.length - SHOWN} more`), h("ol.ranking", {}, items.slice(SHOWN))),
    reasons.some(clues) && note(explanation.method.endsWith("lesk") ? SHARED : INFLUENTIAL),
  ];
}

async function verdict(selection, method, card) {
  const explanation = await explain(selection, method);
  const [best] = explanation.reasons;
  const agrees = best.sense === selection.record.sense;
  const matching = (text) => marked(text, best.matches).some((part) => part instanceof Element);
  const example = READ_EXAMPLES.includes(method) && best.examples.find(matching);
  card.classList.toggle("differs", !agrees);
  card.firstElementChild.append(confidence(best.confidence));
  return [
    sentence(selection, explanation),
    h("p.name", {}, senseName(best)),
    h("p.gloss", {}, marked(best.gloss ?? "", best.matches)),
    example && h("p.example", {}, marked(example, best.matches)),
    remark(best, method),
    clues(best),
    explanation.fallback && method !== "first-sense" && note(FALLBACK),
    !agrees && h("p.dissent", {}, `Differs from ${selection.method}`),
  ];
}

export function comparison(selection, methods) {
  const cards = methods.map((method) => {
    const body = h("div", {});
    const card = h("article", {}, h("div.row", {}, h("h3", {}, method)), note(METHODS[method]), body);
    fill(body, () => verdict(selection, method, card));
    return card;
  });
  return [
    h("h2.headword", {}, selection.record.word, h("small", {}, "each method's choice and its evidence")),
    h("div.methods", {}, cards),
  ];
}
