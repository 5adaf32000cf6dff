// The player: one sentence's merge, step by step, by one model or by two together. Stepping needs no server.

import { button, html } from "./dom.js";
import { builtAt, describe, sceneAt } from "./frames.js";
import { legend } from "./legend.js";
import { layOut, quote } from "./layout.js";
import { Overview } from "./overview.js";
import { Passage } from "./passage.js";
import { Transport } from "./transport.js";
import { TreeView, scrollTogether, viewTools } from "./tree.js";
import { askForTag } from "./whatif.js";

export default function player(root, send) {
  let data = null;
  let panels = [];
  let levels = 0; // two trees get the same room, so that their words stand on one line
  let reached = 0; // levels with room. It grows four at a time and never shrinks, so the words seldom move.
  let resume = false; // play on when the answer to a what-if arrives
  const views = () => panels.map((panel) => panel.view);
  const parts = () => panels.flatMap((panel) => [panel.view, panel.overview]);
  const ask = (given) => send({ whatif: given.map(([step, word, tag]) => `${step + 1}.${word}.${tag}`).join("_") });
  const presenting = () => card.matches(":fullscreen");

  const transport = new Transport(show);
  const passage = new Passage({ onHover: light, onPick: reveal, onOpen: (index) => send({ open: index }) });
  const tools = viewTools(views);
  // While presenting, the text is out of sight.
  const turn = (by) => data.sentence && data.sentence[0] + by >= 0 && data.sentence[0] + by < data.sentence[1] && send({ open: data.sentence[0] + by });
  const turns = html("div", { class: "tools turns" }, button("Previous sentence", () => turn(-1), { keys: "↑" }), button("Next sentence", () => turn(1), { keys: "↓" }));
  tools.prepend(turns);
  const enlarge = button("Present", present, { icon: "present", text: true, keys: "F" });
  if (document.fullscreenEnabled) tools.append(enlarge);
  transport.toggle.addEventListener("click", bringIntoSight);
  const note = html("div", { class: "note", role: "status" });
  const trees = html("div", { class: "trees" });
  const footer = html("div");
  const card = html("div", { class: "card stage", tabindex: -1 }, html("div", { class: "bar" }, transport.element, tools), note, trees, footer);
  root.append(card, passage.element);

  function makePanel(track, index) {
    const onPipe = data.whatIf && index === 0 ? whatIf : undefined;
    const view = new TreeView({ onHover: light, onPipe });
    const title = html("div", { class: "heading" });
    const caption = html("p", { class: "caption", "aria-live": "polite" });
    const read = html("p", { class: "read" });
    const overview = new Overview(view);
    view.onDraw = () => overview.draw();
    const element = html("section", {}, title, view.element, overview.element, caption, read);
    return { view, overview, title, caption, read, element };
  }

  function show(at) {
    reached = presenting() || at >= transport.last ? Infinity : Math.max(reached, 4 * Math.ceil((at + 2) / 4));
    panels.forEach(({ view, title, caption, read, element }, index) => {
      const track = data.tracks[index];
      view.draw({ ...sceneAt(track, at), levels, reached });
      element.style.flexBasis = `${view.layout.width * 0.72}px`; // side by side, where both stay readable
      Object.assign(title, { textContent: track.title, hidden: !track.title });
      caption.textContent = describe(track, at);
      if (data.whatIf && index === 0 && track.steps.length) {
        const tip = track.steps[at] ? "Click a pipe to ask “what if?”" : "Step back to see each decision, and to change one.";
        caption.append(html("span", { class: "tip" }, tip));
      }
      const string = track.steps[at]?.read;
      read.hidden = !track.steps[0]?.read;
      read.replaceChildren(...(string ? [html("span", { class: "heading" }, "BERT read"), html("code", {}, string)] : []));
      const built = builtAt(track, at);
      const focus = built.find((phrase) => track.marks.some((mark) => mark.start === phrase.start && mark.end === phrase.end));
      if (built.length === 1 || focus) view.reveal(focus ?? built[0]);
    });
    if (data.address) keepInAddress(at < transport.last ? at + 1 : null);
  }

  function light(span) {
    for (const part of [...parts(), passage]) part.light(span ?? data.selected);
  }

  function reveal(span) {
    for (const view of views()) view.reveal(span);
  }

  function whatIf(word) {
    const { at } = transport;
    const { pipes, segments, words } = panels[0].view.scene;
    const index = pipes.findIndex((pipe) => pipe.word === word);
    const sides = segments.slice(index, index + 2).map(([start, end]) => quote(words, { start, end }, 4));
    transport.go(at);
    askForTag(card, panels[0].view.svg.querySelector(`[data-pipe="${word}"]`), pipes[index], sides, (tag) => {
      // Later choices were about steps that will now be different.
      const kept = data.tracks[0].given.filter(([step, other]) => step < at || (step === at && other !== word));
      resume = true;
      ask([...kept, [at, word, tag]]);
    });
  }

  function showNote() {
    const { given } = data.tracks[0];
    const back = (label, kept, icon) => button(label, () => ask(kept), { icon, text: true });
    note.hidden = !data.note;
    note.replaceChildren(html("span", {}, data.note));
    if (given.length > 1) note.append(back("Undo", given.slice(0, -1), "undo"));
    if (given.length) note.append(back("Back to the model’s parse", [], "replay"));
  }

  function present() {
    if (presenting()) document.exitFullscreen();
    else card.requestFullscreen().then(() => card.focus());
  }

  // Under a tall tree the words may be below the window's edge.
  function bringIntoSight() {
    if (trees.getBoundingClientRect().bottom > innerHeight) card.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function fitToScreen() {
    enlarge.ariaLabel = enlarge.lastChild.textContent = presenting() ? "Exit" : "Present";
    card.style.setProperty("--tracks", panels.length);
    for (const view of views()) {
      view.largest = presenting() ? 3 : 1.15;
      view.scrolling = presenting() ? 1.1 : 0.82;
      view.setZoom(null);
    }
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && event.composedPath()[0].matches("button")) return;
    const own = { f: present, ...(presenting() && { ArrowUp: () => turn(-1), ArrowDown: () => turn(1) }) };
    const action = own[event.key] ?? transport.actionFor(event.key, presenting());
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
    bringIntoSight();
  }

  // The page's main player also takes keys while nothing else has the focus.
  const onPageKey = (event) => data.address && event.target.matches("body, [data-testid=stMain]") && onKey(event);
  card.addEventListener("keydown", onKey);
  card.addEventListener("fullscreenchange", fitToScreen);
  document.addEventListener("keydown", onPageKey);

  function update(next) {
    const previous = data;
    data = next;
    if (panels.length !== data.tracks.length || previous.whatIf !== data.whatIf) {
      for (const part of parts()) part.destroy();
      panels = data.tracks.map(makePanel);
      trees.replaceChildren(...panels.map((panel) => panel.element));
      scrollTogether(views());
      fitToScreen();
    }
    levels = panels.length > 1 ? Math.max(...data.tracks.map((track) => layOut(track, new Set()).levels)) : 0;
    const finished = transport.at === transport.last && !resume;
    const same = previous?.id === data.id && previous.step === data.step;
    const linked = !previous && data.address ? Number(new URL(location).searchParams.get("step")) : 0;
    transport.last = Math.max(...data.tracks.map((track) => track.steps.length));
    const opening = Number.isInteger(linked) && linked > 0 ? linked - 1 : (data.step ?? (presenting() ? 0 : Infinity));
    if (!same) reached = 0;
    showNote();
    turns.hidden = !(data.sentence?.[1] > 1);
    passage.draw(data.passage);
    footer.replaceChildren(legend(data.legend));
    transport.go(same ? (finished ? Infinity : transport.at) : opening, same && (resume || !!transport.timer));
    resume = false;
    light(null);
    if (data.selected) reveal(data.selected);
  }

  function destroy() {
    transport.stop();
    for (const part of parts()) part.destroy();
    document.removeEventListener("keydown", onPageKey);
  }

  return { update, destroy };
}

function keepInAddress(step) {
  const url = new URL(location);
  if (url.searchParams.get("step") === (step && String(step))) return;
  if (step) url.searchParams.set("step", step);
  else url.searchParams.delete("step");
  history.replaceState(history.state, "", url);
}
