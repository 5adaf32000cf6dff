// Where words and phrases go. Words are placed by their text alone, so they never move as a tree grows.

import { clamp, spanKey } from "./dom.js";

export const MARGIN = 30;
const FONT = '19px "Source Serif", Georgia, serif';
const GAP = 38;
const DEEP = 7; // levels
const ruler = document.createElement("canvas").getContext("2d");

// A word with nothing to see, such as a soft hyphen, is shown as its code points.
export function visible(word) {
  if (/[^\p{Cc}\p{Cf}\p{Z}]/u.test(word)) return word;
  return [...word].map((c) => `U+${c.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`).join(" ");
}

export function quote(words, { start, end }, most = 8) {
  const shown = words.slice(start, end).map(visible);
  const half = Math.floor(most / 2);
  return (shown.length > most ? [...shown.slice(0, half), "…", ...shown.slice(-half)] : shown).join(" ");
}

// One cell for each word, or for each folded phrase. `cellOf[word]` finds a word's cell.
export function placeWords(words, folds = []) {
  ruler.font = FONT;
  const foldEnds = new Map();
  for (const { start, end } of folds) foldEnds.set(start, Math.max(end, foldEnds.get(start) ?? 0));
  const cells = [];
  const cellOf = [];
  let left = MARGIN;
  for (let start = 0; start < words.length; ) {
    const end = foldEnds.get(start) ?? start + 1;
    const text = quote(words, { start, end }, 3);
    const width = Math.max(ruler.measureText(text).width, 16);
    const cell = { start, end, text, left, right: left + width, x: left + width / 2, folded: end - start > 1 };
    cells.push(cell);
    for (; start < end; start++) cellOf.push(cell);
    left += width + GAP;
  }
  return { cells, cellOf, width: left - GAP + MARGIN };
}

// Nodes, parents first, each with its children (nodes or cells), its level above the words and its x.
function placeNodes(phrases, cells, cellOf) {
  const nodes = phrases
    .filter(({ start, end }) => cellOf[start].start === start && cellOf[end - 1].end === end)
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .map((phrase) => ({ ...phrase, phrase, children: [] }));
  const path = [];
  let next = 0;
  for (const cell of cells) {
    while (path.length && path.at(-1).end <= cell.start) path.pop();
    for (; nodes[next]?.start === cell.start; next++) {
      path.at(-1)?.children.push(nodes[next]);
      path.push(nodes[next]);
    }
    path.at(-1)?.children.push(cell);
  }
  for (const node of nodes.toReversed()) {
    const { children } = node;
    node.level = 1 + Math.max(...children.map((child) => child.level ?? 0));
    node.nested = Math.max(...children.map((child) => (child.nested ?? 0) + (child.np ? 1 : 0)));
    node.x = (children[0].x + children.at(-1).x) / 2;
    node.left = cellOf[node.start].left;
    node.right = cellOf[node.end - 1].right;
    node.folded = children.length === 1 && children[0].folded && !children[0].children;
  }
  return nodes;
}

// The words stand at y = 0, and the tree above them at negative y.
// A deep tree that is still growing gets room for the `reached` levels only, not for all that are to come.
export function layOut({ words, phrases = [], levels = 0, reached = Infinity }, folded) {
  const folds = phrases.filter((phrase) => folded.has(spanKey(phrase)));
  const { cells, cellOf, width } = placeWords(words, folds);
  const nodes = placeNodes(phrases, cells, cellOf);
  const top = nodes.reduce((most, node) => Math.max(most, node.level), Math.max(levels, 1));
  const rise = clamp(230 / top, 24, 42);
  for (const node of nodes) node.y = -10 - node.level * rise;
  const pipeX = (word) => cellOf[word].left - GAP / 2;
  const drawn = nodes.reduce((most, node) => (node.state === "hidden" ? most : Math.max(most, node.level)), reached);
  const room = top > DEEP ? Math.min(drawn, top) : top;
  return { cells, cellOf, nodes, width, levels: top, top: -34 - room * rise, spare: (top - room) * rise, pipeX };
}

// The phrases to fold so that the sentence fits a width: the shortest that will do, never most of the sentence.
export function foldsToFit({ words, phrases }, width) {
  let folds = [];
  for (let most = 3; most <= words.length / 2; most = Math.ceil(most * 1.25)) {
    folds = phrases.filter(({ start, end }) => end - start > 1 && end - start <= most);
    if (placeWords(words, folds).width <= width) break;
  }
  return new Set(folds.map(spanKey));
}
