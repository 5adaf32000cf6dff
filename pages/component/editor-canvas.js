// The tree and the running text under it, and what the mouse does in them.

import { classes, html, spanKey, svg } from "./dom.js";
import { quote, visible } from "./layout.js";
import { TreeView } from "./tree.js";

// A view with a handle at each edge of the selected phrase, and a cross on the phrase under the pointer.
class HandledView extends TreeView {
  draw(scene) {
    super.draw(scene);
    for (const element of this.svg.querySelectorAll("[tabindex]")) element.tabIndex = -1; // the arrows move instead
    for (const node of this.svg.querySelectorAll(".node")) {
      const transform = `translate(${Number(node.querySelector("rect").getAttribute("x")) - 3} -8)`;
      node.append(svg("g", { class: "badge remove wrong", transform }, svg("title", {}, "Remove"), svg("circle", { r: 7 }), svg("text", {}, "✕")));
      node.classList.toggle("chosen", node.dataset.span === spanKey(scene.selection));
    }
    for (const word of this.svg.querySelectorAll(".word:not(.folded)")) {
      const x = this.layout.cellOf[word.dataset.word].x - 14;
      word.append(svg("rect", { x, y: 26, width: 28, height: 20, rx: 6, class: "hit tag" }));
      word.querySelector(".under").classList.toggle("noun", scene.nouns[word.dataset.word]);
    }
    const { start, end } = scene.selection;
    const edges = { start: this.layout.cellOf[start].left - 12, end: this.layout.cellOf[end - 1].right + 4 };
    for (const [edge, x] of scene.handles ? Object.entries(edges) : []) {
      const attributes = { x, y: -12, width: 8, height: 24, rx: 4, class: "handle", "data-edge": edge };
      this.svg.append(svg("rect", attributes, svg("title", {}, "Drag to resize")));
    }
  }
}

// `on` has select(span), sweep(span), stretch(span), resized(), remove(span), mark(span) and tag(word).
export class Canvas {
  constructor(on) {
    this.on = on;
    this.view = new HandledView({ onNode: () => {} });
    this.view.svg.tabIndex = -1;
    this.text = html("p", { class: "running", "aria-label": "The sentence" });
    this.element = html("div", { class: "canvas" }, this.view.element, this.text);
    this.element.addEventListener("pointerdown", (event) => this.#press(event));
    this.element.addEventListener("mousedown", (event) => event.preventDefault()); // the focus stays where it is
    this.element.addEventListener("pointermove", (event) => this.#drag(event));
    this.element.addEventListener("pointerup", () => this.#release());
    this.element.addEventListener("pointercancel", () => (this.drag = null));
  }

  draw(scene, [before, after]) {
    this.scene = scene;
    this.view.draw(scene);
    const nps = scene.phrases.filter(({ np }) => np);
    const brackets = (text, count) => count > 0 && html("i", {}, text.repeat(count));
    const words = scene.words.flatMap((word, index) => {
      const chosen = scene.selection.start <= index && index < scene.selection.end;
      const opened = brackets("[", nps.filter(({ start }) => start === index).length);
      const closed = brackets("]", nps.filter(({ end }) => end === index + 1).length);
      return [html("span", { "data-place": index, class: classes(chosen && "chosen") }, opened, visible(word), closed), " "];
    });
    this.text.replaceChildren(html("small", {}, before), " ", ...words, html("small", {}, after));
    this.text.ariaLabel = `Selected: ${quote(scene.words, scene.selection)}`;
  }

  #press(event) {
    const { target } = event;
    if (event.button || !target.closest("svg, [data-place]") || target.closest(".folded")) return;
    this.element.closest("[tabindex]").focus({ preventScroll: true });
    const key = target.closest(".node, .loose")?.dataset.span;
    if (key) {
      const [start, end] = key.split("-").map(Number);
      if (target.closest(".loose")) return this.on.mark({ start, end });
      return target.closest(".remove") ? this.on.remove({ start, end }) : this.on.select({ start, end });
    }
    const inText = this.text.contains(target);
    const word = this.#wordAt(event, inText);
    const { start, end } = this.scene.selection;
    if (target.matches(".tag")) return this.on.tag(word.start);
    if (event.shiftKey) return this.on.select({ start: Math.min(start, word.start), end: Math.max(end, word.end) });
    const { edge } = target.dataset;
    const anchor = edge === "start" ? { start: end - 1, end } : edge ? { start, end: start + 1 } : word;
    this.drag = { inText, anchor, edge, span: edge ? { start, end } : word };
    this.element.setPointerCapture(event.pointerId);
    if (!edge) this.on.select(word);
  }

  #drag(event) {
    if (!this.drag) return;
    const { inText, anchor, edge, span } = this.drag;
    const { left, right } = this.view.element.getBoundingClientRect();
    if (!inText) this.view.element.scrollLeft += event.clientX > right - 30 ? 24 : event.clientX < left + 30 ? -24 : 0;
    const word = this.#wordAt(event, inText);
    if (!word) return;
    const next = { start: Math.min(anchor.start, word.start), end: Math.max(anchor.end, word.end) };
    if (spanKey(next) === spanKey(span)) return;
    this.drag.span = next;
    this.view.light(null);
    if (edge) this.on.stretch(next);
    else this.on.select(next);
  }

  #release() {
    const { span, anchor, edge } = this.drag ?? {};
    this.drag = null;
    if (edge) this.on.resized();
    else if (span && spanKey(span) !== spanKey(anchor)) this.on.sweep(span);
  }

  #wordAt({ clientX, clientY }, inText) {
    if (inText) {
      const place = this.text.getRootNode().elementFromPoint(clientX, clientY)?.closest("[data-place]")?.dataset.place;
      return place && { start: Number(place), end: Number(place) + 1 };
    }
    const x = (clientX - this.view.svg.getBoundingClientRect().left) / this.view.scale;
    const away = (cell) => Math.max(cell.left - x, x - cell.right);
    const { start, end } = this.view.layout.cells.reduce((best, cell) => (away(cell) < away(best) ? cell : best));
    return { start, end };
  }
}
