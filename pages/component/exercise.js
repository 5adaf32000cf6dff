// An exercise: the student tags the pipes here, and Python judges each step. The answer is never sent.
//
// data: {id, note, words, phrases, cuts, step, moves, hinted, feedback: {kind, lines, pipes}}
// Sends {id, move, number}: a step's tags or "hint", and how many moves came before it.

import { button, html } from "./dom.js";
import { TAGS } from "./draw.js";
import { legend } from "./legend.js";
import { TreeView, viewTools } from "./tree.js";

const VERDICTS = { right: "✓ Right", wrong: "✕ Not yet", hint: "? Hint" };
const ROOM = 4; // levels kept free, so that the words and buttons stay put as the tree grows
const HOW = "Click a pipe to change its tag, then check the step. Keys: ← → choose a pipe, N, R or D tags it, Enter checks.";

export default function exercise(root, send) {
  let data = null;
  let tags = [];
  let changed = new Set(); // pipes retagged since the feedback, which no longer applies to them

  const view = new TreeView({ onPipe: (word) => cycle(data.cuts.indexOf(word) - 1) });
  view.largest = 1.2;
  const title = html("b");
  const note = html("span", { class: "task" });
  const check = button("Check this step", submit, { primary: true, keys: "Enter" });
  const hint = button("Hint", () => play("hint"), { keys: "H" });
  const clear = button("Clear", () => retag(tags.map(() => "D")));
  const actions = html("div", { class: "actions" }, check, hint, clear);
  const feedback = html("div", { role: "status" });
  const bar = html("div", { class: "bar" }, title, note, viewTools(() => [view]));
  const card = html("div", { class: "card board", tabindex: 0 }, bar, view.element, html("div", { class: "below" }, actions, feedback), legend(TAGS));
  root.append(card);

  const play = (move) => send({ id: data.id, move, number: data.moves });
  const canCheck = () => tags.some((tag) => tag !== "D");
  const cycle = (pipe) => retag(tags.with(pipe, TAGS[(TAGS.indexOf(tags[pipe]) + 1) % TAGS.length]));

  function submit() {
    if (canCheck()) play(tags.join(" "));
  }

  function retag(next) {
    next.forEach((tag, pipe) => tag !== tags[pipe] && changed.add(pipe));
    tags = next;
    draw();
  }

  // The phrases that the tags would make, shown dashed before they are checked.
  function drafts() {
    const phrases = [];
    tags.forEach((tag, pipe) => {
      if (tag === "D") return;
      if (!pipe || tags[pipe - 1] === "D") phrases.push({ start: data.cuts[pipe], label: tag, state: "pending" });
      const phrase = phrases.at(-1);
      phrase.end = data.cuts[pipe + 2];
      phrase.label = phrase.label === tag ? tag : "NP or R?";
      phrase.np = phrase.label === "NP";
    });
    return phrases;
  }

  function draw() {
    const { words, phrases, cuts } = data;
    const { kind, pipes: named } = data.feedback;
    const pipes = tags.map((tag, pipe) => {
      const meant = named.includes(pipe) && !changed.has(pipe);
      return { word: cuts[pipe + 1], tag, flag: meant && kind === "wrong" ? "wrong" : null, state: meant && kind === "hint" ? "current" : null };
    });
    const segments = tags.length ? cuts.slice(1).map((end, index) => [cuts[index], end]) : [];
    const levels = Math.min(words.length - 1, ROOM);
    view.draw({ words, phrases: [...phrases, ...drafts()], pipes, segments, levels, roomForPipes: !!tags.length });
    check.setAttribute("aria-disabled", !canCheck());
    clear.setAttribute("aria-disabled", !canCheck());
  }

  function onKey(event) {
    const focused = event.composedPath()[0];
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || !tags.length) return;
    if (focused.matches("button") && (key === "enter" || key === " ")) return;
    const pipe = focused.dataset.pipe ? data.cuts.indexOf(Number(focused.dataset.pipe)) - 1 : -1;
    const go = (to) => view.svg.querySelector(`[data-pipe="${data.cuts[to + 1]}"]`)?.focus();
    const tag = (name) => () => pipe >= 0 && retag(tags.with(pipe, name));
    const action = {
      arrowleft: () => go(Math.max(pipe - 1, 0)),
      arrowright: () => go(pipe + 1),
      " ": () => pipe >= 0 && cycle(pipe),
      n: tag("NP"),
      r: tag("R"),
      d: tag("D"),
      h: () => play("hint"),
      enter: submit,
    }[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // R is Streamlit's key too
    action();
  }

  card.addEventListener("keydown", onKey, true);

  function update(next) {
    if (next.id !== data?.id || next.step !== data.step) tags = next.cuts.slice(2).map(() => "D");
    data = next;
    changed = new Set();
    const { kind, lines } = data.feedback;
    title.textContent = tags.length ? `Step ${data.step + 1}` : "Finished";
    note.textContent = data.note;
    hint.firstChild.textContent = hint.ariaLabel = data.hinted ? "Show me" : "Hint";
    hint.title = data.hinted ? "Show a phrase to merge. An NP that is shown does not count as found. (H)" : "A free hint (H)";
    actions.hidden = !tags.length;
    feedback.className = `feedback ${kind}`;
    const paragraphs = (kind === "start" ? [HOW] : lines).map((line) => html("p", {}, line));
    feedback.replaceChildren(html("b", {}, VERDICTS[kind]), html("div", {}, paragraphs));
    draw();
  }

  return { update, destroy: () => view.destroy() };
}
