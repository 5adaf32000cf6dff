// What a track shows at each position of the player: step `at` (from 0), or the finished tree.

import { spanKey } from "./dom.js";
import { TAGS } from "./draw.js";
import { quote } from "./layout.js";

export const UNSURE = 0.795; // shown as less than 80%

function pipesAt(track, at) {
  const step = track.steps[at];
  if (!step) return [];
  return step.pipes.map((tag, index) => {
    const word = step.cuts[index + 1];
    const probabilities = step.probabilities?.[index];
    const given = track.given.some(([when, where]) => when === at && where === word);
    const unsure = probabilities && probabilities[TAGS.indexOf(tag)] < UNSURE;
    const flag = given ? "given" : step.forced && tag !== "D" ? "forced" : unsure ? "unsure" : null;
    return { word, tag, probabilities, flag };
  });
}

export function sceneAt(track, at) {
  const { words, steps, under, row, marks } = track;
  const done = at >= steps.length;
  const cuts = steps[at]?.cuts ?? [];
  const phrases = track.phrases.map((phrase) => {
    const { step, np, confidence, start, end } = phrase;
    const state = step === at - 1 ? "fresh" : done || step < at ? null : step === at ? "pending" : "hidden";
    const forced = steps[step]?.forced && end - start > 1;
    return { ...phrase, state, flag: forced ? "forced" : np && (confidence ?? 1) < UNSURE ? "unsure" : null };
  });
  const segments = cuts.slice(1).map((end, index) => [cuts[index], end]);
  return { words, phrases, under, row, marks, segments, pipes: pipesAt(track, at), roomForPipes: steps.length > 0 };
}

export const builtAt = (track, at) => track.phrases.filter(({ step, start, end }) => step === at && end - start > 1);

// The step in a sentence, for the caption and for screen readers.
export function describe(track, at) {
  const step = track.steps[at];
  if (!step) {
    if (!track.phrases.length) return ""; // it may have no tree yet
    const nps = new Set(track.phrases.filter((phrase) => phrase.np).map(spanKey)).size;
    const count = `${nps || "No"} noun phrase${nps === 1 ? "" : "s"}`;
    return track.depth > 1 ? `${count}, nested ${track.depth} deep.` : `${count}.`;
  }
  const built = builtAt(track, at);
  if (!built.length) return "Every pipe is D, so nothing merges.";
  const names = built.slice(0, 3).map((phrase) => `“${quote(track.words, phrase, 6)}” (${phrase.np ? "NP" : "R"})`);
  if (built.length > 3) names.push(`${built.length - 3} more`);
  const list = new Intl.ListFormat("en-GB").format(names);
  return step.forced ? `Nothing would merge, so one merge is forced: ${list}.` : `Merges ${list}.`;
}
