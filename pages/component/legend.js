// The line under a view that says what its tags and marks mean.

import { html } from "./dom.js";
import { FLAGS, MARKS } from "./draw.js";

const MEANINGS = {
  NP: "merge into a noun phrase",
  R: "merge into another phrase",
  D: "keep the pipe",
  N: "noun or pronoun",
  O: "other word",
  unsure: "unsure: under 80%",
  forced: "forced: every pipe was D",
  given: "your choice",
  missing: "missing: only in the gold tree",
  extra: "extra: not in the gold tree",
  crossing: "crossing: overlaps a gold NP",
  new: "new NP",
  lost: "no longer an NP",
  flat: "an NP that flat chunks cannot express",
  differs: "only this tree has it",
};

// `meanings` replaces the wording of an entry, or adds one.
export function legend(names, meanings = {}) {
  const entry = (name) => {
    const glyph = FLAGS[name] ?? MARKS[name];
    const sign = html("b", { class: `${glyph ? "glyph" : "chip"} ${name}` }, glyph ?? name);
    return html("span", {}, sign, meanings[name] ?? MEANINGS[name] ?? name);
  };
  return html("div", { class: "legend" }, [...new Set(names)].map(entry));
}
