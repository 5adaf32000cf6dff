// The editor. An action shows at once and goes to Python, which saves it and lets the model parse around it.
//
// data: see pages/annotate_data.py. Sends {actions}: all that are not confirmed; see core/annotation/actions.py.

import { button, clamp, html } from "./dom.js";
import { Canvas } from "./editor-canvas.js";
import { commands, keyName } from "./editor-commands.js";
import { Outbox } from "./editor-outbox.js";
import { History, OtherVersion } from "./editor-panels.js";
import { Prompt } from "./editor-prompt.js";
import { drawable, foresee, isEdit, npsOnlyIn, phraseAt } from "./editor-scene.js";
import { legend } from "./legend.js";
import { scrollTogether, viewTools } from "./tree.js";

const NAME = "nestnp-annotator";
const NOTES = ["flag", "unflag", "comment"]; // they change no tree, so nothing waits for them
const IDLE = "body, [data-testid=stMain], [data-testid=stMain] button:not([aria-expanded=true], [aria-haspopup=listbox])";
const STATUS = { draft: "Not accepted yet", suggestion: "Model’s NPs, not accepted yet", gold: "Gold", accepted: "✓ Accepted" };
const MEANINGS = { given: "pinned", unsure: "the model is unsure", new: "added by the model", lost: "dropped by the model" };
const HOW = "Drag across words to add a phrase. Or move with ← →, select with Shift, and go through the phrases with ↑ ↓.";
const LATE = "This sentence was changed elsewhere after you opened it. Your edit is kept below.";
const RESIZING = "← → move the end, and with Shift the start. Enter keeps it, Esc cancels.";

export default function editor(root, send) {
  const prompt = new Prompt(() => (rest(), focus()));
  const desk = { prompt, selection: { start: 0, end: 1 }, differences: [], act, select, rest, show };
  const { all, mouse } = commands(desk);
  const outbox = new Outbox(send, () => draw());
  let marks = []; // what the last step changed, or would change
  let note = ""; // what the last action dropped
  let levels = 0; // only grows within a sentence, so that the words keep their place

  const buttons = new Map();
  function control(name, options) {
    const { label, keys } = all[name];
    const element = button(label, () => (focus(), run(all[name], {})), { keys: keys.join(" or "), ...options });
    if (!options?.icon) element.append(html("kbd", {}, keys[0] === "Enter" ? "↵" : keys[0]));
    return buttons.set(name, element).get(name);
  }
  const group = (...names) => html("div", { class: "tools" }, names.map((name) => control(name)));
  const guarded = Object.entries(mouse).map(([name, act]) => [name, (value) => isWaiting() || act(value)]);
  const canvas = new Canvas(Object.fromEntries(guarded));
  const other = new OtherVersion((span) => isWaiting() || mouse.mark(span), group("takeOther", "keepOwn"));
  const history = new History((number) => isWaiting() || act({ kind: "restore", number }));
  const [place, source, status, saved, tally] = ["place", "source", "status", "saved", "tally"].map((name) => html("span", { class: name }));
  const meter = html("progress", { "aria-label": "Accepted sentences" });
  const author = button("Your name", () => askName());
  const footer = html("div");
  const paging = html("div", { class: "tools" }, control("previous", { icon: "back" }), place, control("next", { icon: "forward" }));
  const travel = html("div", { class: "tools" }, control("undo", { icon: "undo" }), control("redo", { icon: "redo" }));
  const decide = html("div", { class: "tools" }, group("comment", "flag", "skip"), control("accept", { primary: true }));
  const card = html(
    "div",
    { class: "card desk", tabindex: 0, role: "application", "aria-label": "Editor" },
    html("div", { class: "bar" }, paging, status, source, html("div", { class: "tools who" }, tally, meter, saved, author)),
    html("div", { class: "bar edit" }, group("np", "label", "resize", "remove", "pin"), group("noun", "tag", "splitWord", "joinWords"), group("splitSentence", "joinSentences"), viewTools(() => [canvas.view])),
    canvas.element,
    prompt.element,
    html("div", { class: "bar decide" }, travel, group("reading", "readingBack", "doubt"), decide),
    other.element,
    footer,
    history.element,
  );
  root.append(card);
  scrollTogether([canvas.view, other.view]);

  const focus = () => card.focus({ preventScroll: true });
  const isWaiting = () => outbox.actions.some((action) => !isEdit(action) && !NOTES.includes(action.kind));

  function askName(then) {
    const answer = (name) => {
      if (!name) return "Type a name or initials.";
      localStorage.setItem(NAME, name);
      then?.();
    };
    prompt.ask("Your name, for the history", answer, { value: localStorage.getItem(NAME) ?? "" });
  }

  function act(actions, dropped = "") {
    const list = [actions].flat();
    const name = localStorage.getItem(NAME);
    if (!name && list[0].kind !== "go") return askName(() => act(actions, dropped));
    const { entry, scope, reparse } = desk.data;
    outbox.add(...list.map((action) => ({ ...action, entry, scope, reparse, author: name, after: desk.head })));
    [marks, note] = [[], dropped];
    prompt.tell(note, note && "warning");
    draw();
  }

  function select({ start, end }, anchor) {
    [desk.selection, desk.anchor] = [{ start, end }, anchor];
    if (prompt.question) prompt.cancel();
    if (desk.resizing) prompt.tell(RESIZING, "asking");
    draw();
    if (!canvas.drag || canvas.drag.inText) canvas.view.reveal(anchor == null ? desk.selection : edge(anchor));
  }

  const edge = (anchor) => (anchor === desk.selection.start ? { start: desk.selection.end - 1, end: desk.selection.end } : desk.selection);

  function show(next) {
    marks = next;
    draw();
  }

  function rest() {
    if (desk.resizing) desk.selection = desk.resizing;
    desk.resizing = null;
    prompt.tell(HOW);
    show([]);
  }

  function run(command, event) {
    if (isWaiting() || !command.can()) return;
    if (desk.resizing && command.label) rest();
    command.run(event);
  }

  function draw() {
    const { data } = desk;
    if (!data) return;
    Object.assign(desk, foresee(data, outbox.actions));
    const { scene } = desk;
    const end = clamp(desk.selection.end, 1, scene.words.length);
    desk.selection = { start: Math.min(desk.selection.start, end - 1), end };
    desk.differences = other.draw(scene, data);
    const shown = [...desk.differences, ...marks].filter((mark) => mark.end <= scene.words.length);
    const handles = !!(desk.resizing ?? phraseAt(scene, desk.selection));
    canvas.draw({ ...drawable(scene, data), nouns: scene.nouns, marks: shown, selection: desk.selection, handles, levels }, data.context);
    levels = Math.max(levels, ...canvas.view.layout.nodes.map(({ level }) => level));
    for (const [name, element] of buttons) element.setAttribute("aria-disabled", !all[name].can());
    buttons.get("flag").ariaPressed = desk.flagged;
    buttons.get("tag").hidden = data.scope !== "tree";
    buttons.get("keepOwn").hidden = !all.keepOwn.can();
    status.className = `status ${scene.status}`;
    status.textContent = STATUS[scene.status] + (data.skipped ? " · skipped" : "");
    saved.textContent = outbox.late ? "Not saved yet" : outbox.actions.length ? "Saving…" : "Saved";
    saved.classList.toggle("late", outbox.late);
    card.ariaBusy = isWaiting();
    author.firstChild.textContent = localStorage.getItem(NAME) ?? "Your name";
  }

  function update(data) {
    const fresh = data.entry !== desk.data?.entry;
    const rescoped = data.scope !== desk.data?.scope; // or the keys would go on into the Review menu
    const [before, answered] = [desk.scene, outbox.actions];
    const moved = data.head !== desk.data?.head;
    outbox.confirm(data.handled, data.head);
    desk.data = data;
    if (fresh || data.scope !== desk.scope) levels = data.scope === "tree" ? 7 : 4;
    if (fresh) [desk.selection, desk.anchor, desk.resizing] = [{ start: 0, end: 1 }, null, null];
    desk.scope = data.scope;
    const done = answered.filter((action) => !outbox.actions.includes(action));
    const { scene } = foresee(data, outbox.actions);
    const isLate = !fresh && data.others.some(({ drop }) => drop) && done.some(isEdit) && !done.some(({ token }) => token === data.head);
    const byModel = !fresh && !isLate && before.words.length === scene.words.length && done.some(({ kind }) => ["phrases", "reading"].includes(kind));
    const changes = (a, b, kind) => npsOnlyIn(a, b, data.npLabels).map((span) => ({ ...span, kind, text: MEANINGS[kind] }));
    if (fresh || (moved && !prompt.question)) marks = byModel ? [...changes(scene, before, "new"), ...changes(before, scene, "lost")] : [];
    if (data.error) prompt.tell(data.error, "error");
    else if (isLate) prompt.tell(LATE, "warning");
    else if (data.notice) prompt.tell(data.notice, "success");
    else if (fresh) prompt.tell(HOW);
    else if (done.length && !prompt.question && !desk.resizing) prompt.tell(note || `${data.history.at(-1)?.summary ?? ""}`, note && "warning");

    place.textContent = `${data.position.toLocaleString()} of ${data.size.toLocaleString()}`;
    source.textContent = data.document;
    tally.textContent = data.tally;
    [meter.max, meter.value] = [data.size, data.accepted];
    history.draw(data.history);
    footer.replaceChildren(legend(["N", "O", "given", ...(data.hasModel ? ["unsure", "new", "lost"] : [])], MEANINGS));
    draw();
    if ((fresh || rescoped) && !document.querySelector("[role=dialog]")) focus();
  }

  // The editor takes keys while it has the focus, or nothing on the page that reads them has.
  function onKey(event) {
    const [target] = event.composedPath();
    if (!desk.data || event.isComposing || !(card.contains(target) || target.matches(IDLE))) return;
    const key = keyName(event);
    const isOwn = target.matches("button, summary") && ["Enter", "Space"].includes(key);
    let action;
    if (key === "Escape") action = () => prompt.cancel();
    else if (key === "Enter" && !isOwn && (prompt.question || desk.resizing)) action = () => (prompt.question ? prompt.answer() : mouse.resized());
    else if (!isOwn && !target.matches("input") && !event.altKey) {
      const command = Object.values(all).find(({ keys }) => keys.includes(key));
      const held = event.repeat && (command === all.accept || command === all.skip);
      action = command && (() => held || run(command, event));
    }
    if (action || target.matches("input")) event.stopPropagation(); // C and R are Streamlit's keys too
    if (!action) return;
    event.preventDefault();
    if (!card.contains(target)) focus();
    action();
  }

  window.addEventListener("keydown", onKey, true);

  function destroy() {
    window.removeEventListener("keydown", onKey, true);
    for (const part of [outbox, canvas.view, other.view]) part.destroy();
  }

  return { update, destroy };
}
