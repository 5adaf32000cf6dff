// Everything that the editor can do, each with its key. `desk` is the state in editor.js.

import { clamp } from "./dom.js";
import { asSeen, crosses, holds, inOrder, isNp, isPeoples, isUnsure, phraseAt, same } from "./editor-scene.js";
import { quote } from "./layout.js";

const COMMON_LABELS = ["NP", "VP", "PP", "S", "SBAR", "ADJP", "ADVP", "NML", "QP"];
const COMMON_TAGS = ["NN", "NNS", "NNP", "PRP", "JJ", "VBG", "VBN", "RB", "IN"];

export function commands(desk) {
  const { prompt } = desk;
  const chosen = () => phraseAt(desk.scene, desk.selection);
  const labelsAt = (span) => phraseAt(desk.scene, span)?.labels ?? [];
  const named = (phrase) => `${phrase.labels.join("·")} “${quote(desk.scene.words, phrase)}”`;
  const list = (phrases) => phrases.map(named).join(" and the ");
  const wordAt = (word) => ({ start: word, end: word + 1 });
  const last = () => desk.scene.words.length - 1;
  const width = () => desk.selection.end - desk.selection.start;
  const isNpAt = (span) => isNp(phraseAt(desk.scene, span), desk.data.npLabels);
  const npLess = (span) => labelsAt(span).filter((label) => !desk.data.npLabels.includes(label));

  // Go ahead, unless that drops a phrase that a person made. Either way, say what goes.
  function unlessLost(lost, why, act) {
    const them = lost.length > 1 ? "them" : "it";
    const go = () => act(lost.length ? `${why(list(lost))}, so ${lost.length > 1 ? "they were" : "it was"} removed.` : "");
    if (!lost.some((phrase) => isPeoples(desk.scene, phrase))) return void go();
    prompt.confirm(`${why(list(lost))}. Remove ${them}?`, "Remove and go on", go);
    desk.show(lost.map((phrase) => ({ ...phrase, kind: "crossing" })));
  }

  // Give a span its labels. `also` changes other spans in the same step.
  function label(span, labels, also = []) {
    const others = desk.scene.phrases.filter((phrase) => !also.some((old) => same(old, phrase) && !old.labels.length));
    const lost = labels.length ? others.filter((phrase) => crosses(phrase, span)) : [];
    const why = (names) => `Phrases must nest, but “${quote(desk.scene.words, span)}” crosses the ${names}`;
    const pins = lost.filter((phrase) => isPeoples(desk.scene, phrase)).map((phrase) => ({ ...phrase, labels: [] }));
    const chains = [...pins, ...also, { ...span, labels }].map(({ start, end, labels }) => [start, end, labels]);
    desk.select(span);
    unlessLost(lost, why, (note) => desk.act({ kind: "phrases", chains }, note));
  }

  const toggleNp = (span) => label(span, isNpAt(span) ? npLess(span) : [desk.data.npLabel, ...labelsAt(span)]);
  const remove = (span) => label(span, []);

  function relabel() {
    const span = desk.selection;
    const used = desk.scene.phrases.flatMap(({ labels }) => labels);
    const answer = (text) => {
      const labels = text.split(/[\s·]+/).filter(Boolean).map((name) => (used.includes(name) ? name : name.toUpperCase()));
      if (labels.some((name) => !used.includes(name) && /[-=()[\]]/.test(name))) return "Give the category alone, such as NP. The source's function tags are kept.";
      if (labels.length || phraseAt(desk.scene, span)) label(span, labels);
    };
    prompt.ask("Label", answer, { value: labelsAt(span).join(" "), choices: COMMON_LABELS });
  }

  function resized() {
    const [old, span] = [desk.resizing, desk.selection];
    desk.resizing = null;
    if (!old || same(old, span)) return desk.rest();
    label(span, [...new Set([...labelsAt(span), ...old.labels])], [{ ...old, labels: [] }]);
  }

  function stretch(span) {
    desk.resizing ??= chosen();
    desk.select(span);
  }

  function toggleNoun(word) {
    desk.select(wordAt(word));
    if (isNpAt(wordAt(word))) prompt.tell("This word is an NP by itself, so it is a noun. Remove that NP first.", "warning");
    else desk.act({ kind: "word", number: word, noun: !desk.scene.nouns[word] });
  }

  function retag(word) {
    const answer = (text) => {
      if (!/^\S+$/.test(text)) return "Give one part of speech, such as NN.";
      desk.act({ kind: "word", number: word, noun: desk.scene.nouns[word], text: text.toUpperCase() });
    };
    desk.select(wordAt(word));
    prompt.ask("Part of speech", answer, { value: desk.scene.tags[word], choices: COMMON_TAGS });
  }

  function reword(span, words) {
    const inside = (edge) => span.start < edge && edge < span.end;
    const lost = desk.scene.phrases.filter(({ start, end }) => inside(start) || inside(end));
    unlessLost(lost, (names) => `The new word runs over an edge of the ${names}`, (note) => {
      desk.selection = { start: span.start, end: span.start + words.length };
      desk.act({ kind: "reword", span: [span.start, span.end], words }, note);
    });
  }

  function splitWord() {
    const span = desk.selection;
    const value = desk.scene.words[span.start];
    const answer = (text) => (text ? void (text !== value && reword(span, text.split(/ +/))) : "A word cannot be empty.");
    prompt.ask("Put a space where the word splits", answer, { value, most: 1000 });
  }

  function splitSentence() {
    const word = desk.selection.start;
    const lost = desk.scene.phrases.filter(({ start, end }) => start < word && word < end && end - start <= last());
    unlessLost(lost, (names) => `The split cuts through the ${names}`, (note) => desk.act({ kind: "split", number: word }, note));
  }

  // The differences from another version, or else the NPs that the model doubts.
  function nextDoubt() {
    const unsure = desk.scene.phrases.filter((phrase) => isNpAt(phrase) && isUnsure(desk.scene, phrase));
    const spans = (desk.differences.length ? desk.differences : unsure).toSorted(inOrder);
    if (spans.length) desk.select(spans.find((span) => inOrder(span, desk.selection) > 0) ?? spans[0]);
    else prompt.tell("There is no difference here, and no NP that the model doubts.");
  }

  function find() {
    const answer = (text) => {
      const found = desk.scene.words.flatMap((word, index) => (word.toLowerCase().startsWith(text.toLowerCase()) ? [index] : []));
      if (!found.length) return "No word starts with this.";
      desk.select(wordAt(found.find((index) => index > desk.selection.start) ?? found[0]));
    };
    prompt.ask("Go to the word that starts with", answer);
  }

  // An arrow moves the cursor, with Shift extends the selection, and while resizing moves an edge.
  function arrow(step, { shiftKey }) {
    const { start, end } = desk.selection;
    if (desk.resizing && shiftKey) return desk.select({ start: clamp(start + step, 0, end - 1), end });
    if (desk.resizing) return desk.select({ start, end: clamp(end + step, start + 1, last() + 1) });
    if (!shiftKey) return desk.select(wordAt(clamp(step > 0 ? end - 1 + step : start + step, 0, last())));
    const anchor = desk.anchor ?? (step > 0 ? start : end - 1);
    const moved = clamp((anchor === start ? end - 1 : start) + step, 0, last());
    desk.select({ start: Math.min(anchor, moved), end: Math.max(anchor, moved) + 1 }, anchor);
  }

  const selectIf = (phrase) => phrase && !desk.resizing && desk.select(phrase);
  const up = () => selectIf(desk.scene.phrases.findLast((phrase) => holds(phrase, desk.selection) && !same(phrase, desk.selection)));
  const down = () => selectIf(desk.scene.phrases.find((phrase) => inOrder(phrase, desk.selection) > 0));
  const go = (number, toDo = false) => ({ kind: "go", number, toDo });
  const comment = () => prompt.ask("Comment", (text) => void (text && desk.act({ kind: "comment", text })), { most: 10000 });
  const one = () => width() === 1;
  const hasModel = () => desk.data.hasModel;

  // Name: [label, keys, action, whether it can be done now]
  const table = {
    np: ["NP", ["N", "Space"], () => toggleNp(desk.selection)],
    label: ["Label", ["L"], relabel],
    resize: ["Resize", ["R"], () => stretch(desk.selection), chosen],
    remove: ["Remove", ["X", "Delete", "Backspace"], () => remove(desk.selection), chosen],
    pin: ["Pin", ["P"], () => label(desk.selection, chosen().labels), chosen],
    noun: ["Noun", ["O"], () => toggleNoun(desk.selection.start), one],
    tag: ["Tag", ["T"], () => retag(desk.selection.start), () => one() && desk.data.scope === "tree"],
    splitWord: ["Split word", ["W"], splitWord, one],
    joinWords: ["Join words", ["J"], () => reword(desk.selection, [desk.scene.words.slice(desk.selection.start, desk.selection.end).join("")]), () => !one()],
    splitSentence: ["Split sentence", ["B"], splitSentence, () => desk.selection.start > 0],
    joinSentences: ["Join with next", ["M"], () => desk.act({ kind: "join" }), () => !!desk.data.context[1]],
    undo: ["Undo", ["U", "Ctrl+Z"], () => desk.act({ kind: "undo" }), () => desk.past.length > 0],
    redo: ["Redo", ["Y", "Ctrl+Y", "Ctrl+Shift+Z"], () => desk.act({ kind: "redo" }), () => desk.future.length > 0],
    reading: ["Next reading", ["."], () => desk.act({ kind: "reading", number: 1 }), hasModel],
    readingBack: ["Previous reading", [","], () => desk.act({ kind: "reading", number: -1 }), hasModel],
    doubt: ["Next doubt", ["D"], nextDoubt],
    comment: ["Comment", ["C"], comment],
    flag: ["Flag", ["F"], () => desk.act({ kind: desk.flagged ? "unflag" : "flag" })],
    skip: ["Skip", ["S"], () => desk.act([{ kind: "skip" }, go(1, true)])],
    accept: ["Accept", ["Enter"], () => desk.act([{ kind: "accept", seen: asSeen(desk.scene) }, go(1, true)])],
    previous: ["Previous sentence", ["PageUp", "["], () => desk.act(go(-1))],
    next: ["Next sentence", ["PageDown", "]"], () => desk.act(go(1))],
    takeOther: ["Use this version", ["V"], () => desk.act(desk.data.others[0].take), () => desk.data.others.length > 0],
    keepOwn: ["Keep the one above", ["K"], () => desk.act(desk.data.others[0].drop), () => !!desk.data.others[0]?.drop],
    left: ["", ["ArrowLeft"], (event) => arrow(-1, event)],
    right: ["", ["ArrowRight"], (event) => arrow(1, event)],
    home: ["", ["Home"], (event) => arrow(-Infinity, event)],
    end: ["", ["End"], (event) => arrow(Infinity, event)],
    up: ["", ["ArrowUp"], up],
    down: ["", ["ArrowDown"], down],
    find: ["", ["/"], find],
  };
  const all = Object.fromEntries(Object.entries(table).map(([name, [label, keys, run, can = () => true]]) => [name, { label, keys, run, can }]));

  function sweep(span) {
    if (desk.data.scope === "tree") relabel();
    else if (!isNpAt(span)) toggleNp(span);
  }

  const tag = (word) => (desk.data.scope === "tree" ? retag(word) : toggleNoun(word));
  return { all, mouse: { select: (span) => desk.select(span), sweep, stretch, resized, remove, mark: toggleNp, tag } };
}

// A key as the table above names it.
export function keyName({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}
