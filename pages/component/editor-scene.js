// The editor's sentence, and what an action does to it before the server has answered.
//
// scene: {words, phrases: [{start, end, labels, confidence}], pinned: [span key], nouns, tags, status}

import { spanKey } from "./dom.js";

const UNSURE = 0.8;

export const same = (a, b) => a.start === b.start && a.end === b.end;
export const holds = (a, b) => a.start <= b.start && b.end <= a.end;
export const crosses = (a, b) => a.start < b.end && b.start < a.end && !holds(a, b) && !holds(b, a);
export const inOrder = (a, b) => a.start - b.start || b.end - a.end;
export const phraseAt = (scene, span) => scene.phrases.find((phrase) => same(phrase, span));
export const isNp = (phrase, npLabels) => !!phrase?.labels.some((label) => npLabels.includes(label));
export const isPinned = (scene, span) => scene.pinned.includes(spanKey(span));
export const isUnsure = (scene, phrase) => phrase.confidence != null && phrase.confidence < UNSURE && !isPinned(scene, phrase);

// What a person made or confirmed is never dropped without asking.
export const isPeoples = (scene, phrase) => scene.status !== "draft" || isPinned(scene, phrase);

// The NPs of `scene` that `other` lacks.
export const npsOnlyIn = (scene, other, npLabels) =>
  scene.phrases.filter((phrase) => isNp(phrase, npLabels) && !isNp(phraseAt(other, phrase), npLabels));

const EDITS = {
  phrases(scene, { chains }) {
    const given = chains.map(([start, end, labels]) => ({ start, end, labels }));
    const built = given.filter(({ labels }) => labels.length);
    const kept = scene.phrases.filter((old) => !given.some((span) => same(old, span)) && !built.some((span) => crosses(old, span)));
    return { phrases: [...kept, ...built].sort(inOrder), pinned: [...scene.pinned, ...given.map(spanKey)] };
  },
  word: ({ nouns, tags }, { number, noun, text }) => ({ nouns: nouns.with(number, noun), tags: tags.with(number, text ?? "") }),
  reword(scene, { span: [start, end], words }) {
    const move = (edge) => (edge >= end ? edge + words.length - (end - start) : edge > start ? NaN : edge);
    const moved = (span) => ({ ...span, start: move(span.start), end: move(span.end) });
    const phrases = scene.phrases.map(moved).filter((span) => span.start < span.end);
    const put = (list, value) => list.toSpliced(start, end - start, ...words.map(() => value));
    const pinned = scene.phrases.filter((phrase) => isPinned(scene, phrase)).map((phrase) => spanKey(moved(phrase)));
    return { words: scene.words.toSpliced(start, end - start, ...words), phrases, pinned, nouns: put(scene.nouns, false), tags: put(scene.tags, "") };
  },
  reading: () => ({}), // only the model knows
};

// Actions that the editor can go on from at once. For the others it waits.
export const isEdit = ({ kind }) => kind in EDITS || kind === "undo" || kind === "redo";

// The server's state with the unsaved actions on top. `head` is the token that the next action follows.
export function foresee(data, actions) {
  let { scene, head, flagged } = data;
  let [past, future] = [[...data.past], [...data.future]];
  for (const action of actions.filter(({ entry }) => entry === data.entry)) {
    if (action.kind === "undo" && past.length) [future, scene] = [[scene, ...future], past.shift()];
    else if (action.kind === "redo" && future.length) [past, scene] = [[scene, ...past], future.shift()];
    else if (action.kind in EDITS && fits(scene, action)) {
      [past, future] = [[scene, ...past], []];
      scene = { ...scene, ...EDITS[action.kind](scene, action) };
    } else if (action.kind.endsWith("flag")) flagged = action.kind === "flag";
    if (isEdit(action)) head = action.token;
  }
  return { scene, past, future, head, flagged };
}

// False if the sentence has become shorter in another tab.
function fits({ words }, { kind, chains = [], span = [], number }) {
  return Math.max(...chains.map(([, end]) => end), ...span, kind === "word" ? number + 1 : 0) <= words.length;
}

export function asSeen({ phrases, nouns, tags }) {
  const chains = phrases.map(({ start, end, labels }) => [start, end, labels]);
  return { chains, nouns: nouns.flatMap((noun, word) => (noun ? [word] : [])), tags };
}

// The scene as TreeView draws it.
export function drawable(scene, { npLabels, scope }) {
  const phrases = scene.phrases.map((phrase) => {
    const np = isNp(phrase, npLabels);
    const flag = isPinned(scene, phrase) ? "given" : np && isUnsure(scene, phrase) ? "unsure" : null;
    return { ...phrase, label: phrase.labels.join("·"), np, flag };
  });
  const under = scene.words.map((_, word) => (scope === "tree" && scene.tags[word]) || (scene.nouns[word] ? "N" : "O"));
  return { words: scene.words, phrases, under };
}
