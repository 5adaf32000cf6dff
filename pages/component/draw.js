// A scene as SVG. Only `words` is required:
//
//   words     strings
//   phrases   [{start, end, label, np, confidence, state}]; state is "hidden", "pending" or "fresh"
//   marks     [{start, end, kind, text}]; drawn on the span's node or, without one, under its words
//   under     a tag for each word, such as N or O
//   pipes     [{word, tag, probabilities, flag, state}]; `word` follows the pipe; see FLAGS
//   segments  [[start, end]], boxed
//   selection {start, end}, shaded
//   row       {title, cells}: one more line of tags at the bottom
//   levels    room to keep for the tree; `roomForPipes` keeps room for the pipes' tags
//
// Whatever can be pointed at has `data-word`, `data-pipe` or `data-span`.

import { classes, percent, spanKey, svg } from "./dom.js";
import { MARGIN, quote } from "./layout.js";

export const TAGS = ["NP", "R", "D"];
export const FLAGS = { unsure: "?", forced: "!", given: "✎", right: "✓", wrong: "✕" };
export const MARKS = { missing: "−", extra: "+", crossing: "✕", new: "+", lost: "−", flat: "◆", differs: "≠", right: "✓", wrong: "✕", hint: "?" };
const ABSENT = ["missing", "lost"]; // marks for an NP, which do not belong on another phrase with its words
const WORD_TOP = -17;

const box = (x, y, width, height, attributes) => svg("rect", { x, y, width, height, ...attributes });
const target = (active, label) => (active ? { tabindex: 0, role: "button", "aria-label": label } : {});

function badge(x, y, glyph, kind) {
  return svg("g", { class: `badge ${kind}`, transform: `translate(${x} ${y})` }, svg("circle", { r: 7 }), svg("text", {}, glyph));
}

// The tinted area behind an NP and its words. Outer ones are a little wider, so that nesting shows.
function drawArea(node) {
  const pad = 6 + 3 * Math.min(node.nested, 4);
  const attributes = { rx: 10, class: classes("area", node.np && "np", node.state), "data-span": spanKey(node) };
  return box(node.left - pad, node.y, node.right - node.left + 2 * pad, 10 + pad - node.y, attributes);
}

function drawEdges(node) {
  const edge = (child) => {
    const bottom = child.children ? child.y - 10 : WORD_TOP;
    const bend = Math.min(9, Math.abs(child.x - node.x)) * Math.sign(child.x - node.x);
    const outer = child === node.children[0] || child === node.children.at(-1);
    if (!outer) return `M${child.x} ${node.y}V${bottom}`;
    return `M${node.x} ${node.y}H${child.x - bend}q${bend} 0 ${bend} ${Math.abs(bend)}V${bottom}`;
  };
  const d = node.folded
    ? `M${node.x} ${node.y + 8}L${node.right} ${WORD_TOP}H${node.left}z`
    : node.children.map(edge).join("");
  return svg("path", { d, class: classes("edges", node.np && "np", node.state), "data-span": spanKey(node) });
}

// A second mark goes on the node's left.
function drawNode(node, [mark, second], words, active) {
  const width = 14 + 7.6 * node.label.length;
  const sure = node.confidence == null ? "" : `, ${percent(node.confidence)} sure`;
  const title = `${node.label}: ${quote(words, node, 40)}${sure}${mark ? ` (${mark.text ?? mark.kind})` : ""}`;
  return svg(
    "g",
    {
      class: classes("node", node.np && "np", node.state, mark && `marked ${mark.kind}`),
      transform: `translate(${node.x} ${node.y})`,
      "data-span": spanKey(node),
      ...target(active, title),
    },
    svg("title", {}, title),
    box(-width / 2, -10, width, 20, { rx: 10 }),
    svg("text", {}, node.label),
    mark && badge(width / 2 + 2, -8, MARKS[mark.kind] ?? "•", mark.kind),
    second && badge(-width / 2 - 2, -8, MARKS[second.kind] ?? "•", second.kind),
    !mark && node.flag && badge(width / 2 + 2, -8, FLAGS[node.flag], node.flag),
  );
}

function drawWord(cell, { words, under }, active) {
  const tag = cell.folded ? `${cell.end - cell.start} words` : under?.[cell.start];
  const text = quote(words, cell, 40);
  return svg(
    "g",
    { class: classes("word", cell.folded && "folded"), "data-word": cell.start, ...target(active, text) },
    cell.folded && svg("title", {}, text),
    box(cell.left - 7, -16, cell.right - cell.left + 14, 32, { rx: 7, class: "hit" }),
    svg("text", { x: cell.x, class: "form" }, cell.text),
    tag && svg("text", { x: cell.x, y: 36, class: classes("under", tag === "N" && "noun") }, tag),
  );
}

function drawProbabilities({ tag, probabilities }) {
  let x = -14;
  const parts = probabilities.map((probability, index) => {
    x += 28 * probability;
    return box(x - 28 * probability, 64, 28 * probability, 3, { class: `share ${TAGS[index]}` });
  });
  return [svg("text", { y: 76, class: "probability" }, percent(probabilities[TAGS.indexOf(tag)])), ...parts];
}

function drawPipe(pipe, x, words, active) {
  const { word, tag, probabilities, flag } = pipe;
  const odds = probabilities?.map((probability, index) => `${TAGS[index]} ${percent(probability)}`).join(" · ");
  const between = `Pipe before ${quote(words, { start: word, end: word + 1 })}`;
  const title = [tag ? `${between}: ${tag}` : between, flag, odds].filter(Boolean).join(", ");
  return svg(
    "g",
    { class: classes("pipe", tag, flag, pipe.state), transform: `translate(${x} 0)`, "data-pipe": word, ...target(active, title) },
    svg("title", {}, title),
    box(-11, -18, 22, tag == null ? 36 : 82, { rx: 6, class: "hit" }),
    svg("path", { d: `M0 -15V${tag == null ? 15 : 42}` }),
    tag != null && [box(-15, 42, 30, 19, { rx: 5, class: "tag" }), svg("text", { y: 52, class: "name" }, tag)],
    probabilities && tag && drawProbabilities(pipe),
    flag && badge(15, 42, FLAGS[flag], flag),
  );
}

// Marked spans that are not in the tree, as brackets under their words. Overlapping ones take turns.
function drawLooseMarks(marks, { cellOf }, top) {
  const lines = [];
  const brackets = marks.toSorted((a, b) => a.end - a.start - (b.end - b.start)).map((mark) => {
    const [left, right] = [cellOf[mark.start].left - 4, cellOf[mark.end - 1].right + 4];
    let line = lines.findIndex((taken) => taken.every(([from, to]) => to < left || right < from));
    if (line < 0) line = lines.push([]) - 1;
    lines[line].push([left, right]);
    const y = top + 8 + 26 * line;
    return svg(
      "g",
      { class: `loose ${mark.kind}`, "data-span": spanKey(mark) },
      svg("path", { d: `M${left} ${y - 6}v6H${right}v-6` }),
      svg("text", { x: (left + right) / 2, y: y + 10 }, `${MARKS[mark.kind] ?? "•"} ${mark.text ?? mark.kind}`),
    );
  });
  return { brackets, bottom: top + 26 * lines.length + (lines.length ? 6 : 0) };
}

function drawRow({ title, cells: tags }, { cells, width }, top) {
  return svg(
    "g",
    { class: "row" },
    svg("path", { d: `M${MARGIN - 10} ${top + 4}H${width - MARGIN + 10}` }),
    svg("text", { x: MARGIN - 10, y: top + 17, class: "title" }, title),
    cells.map(({ x, start, folded }) =>
      svg("text", { x, y: top + 38, class: classes("cell", /NP$/.test(tags[start]) && "np") }, folded ? "…" : tags[start]),
    ),
  );
}

// `active` says which of words, pipes and nodes take the keyboard's focus.
export function drawScene(scene, layout, active) {
  const { words, marks = [], segments = [], selection, row } = scene;
  const { cells, cellOf, pipeX } = layout;
  const around = (start, end, name) => {
    const left = cellOf[start].left - 8;
    return box(left, -16, cellOf[end - 1].right + 8 - left, 32, { rx: 8, class: name });
  };
  const nodes = layout.nodes.filter((node) => node.state !== "hidden");
  const pipes = (scene.pipes ?? []).filter(({ word }) => cellOf[word].start === word);
  const isNp = new Map(scene.phrases?.map((phrase) => [spanKey(phrase), phrase.np]));
  const isLoose = (mark) => !isNp.has(spanKey(mark)) || (!isNp.get(spanKey(mark)) && ABSENT.includes(mark.kind));
  const marksOf = (node) => marks.filter((mark) => mark.start === node.start && mark.end === node.end && !isLoose(mark));

  const tagged = scene.roomForPipes || pipes.some((pipe) => pipe.tag != null);
  const loose = drawLooseMarks(marks.filter(isLoose), layout, tagged ? 88 : scene.under ? 50 : 32);
  const elements = [
    nodes.map(drawArea),
    segments.filter(([start, end]) => end - start > 1).map(([start, end]) => around(start, end, "segment")),
    selection ? [around(selection.start, selection.end, "selection")] : [],
    nodes.map(drawEdges),
    cells.map((cell) => drawWord(cell, scene, active.words)),
    pipes.map((pipe) => drawPipe(pipe, pipeX(pipe.word), words, active.pipes)),
    nodes.map((node) => drawNode(node, marksOf(node), words, active.nodes)),
    loose.brackets,
    row ? [drawRow(row, layout, loose.bottom)] : [],
  ];
  return { elements: elements.flat(), bottom: loose.bottom + (row ? 54 : 0) };
}
