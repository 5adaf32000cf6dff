// The view that every mode draws its words, pipes and tree in. It fits, zooms, scrolls and folds.

import { button, clamp, html, spanKey, svg } from "./dom.js";
import { drawScene } from "./draw.js";
import { foldsToFit, layOut } from "./layout.js";

const READABLE = 0.72; // below this scale a view scrolls, unless it is asked to fit

const parseSpan = (key) => {
  const [start, end] = key.split("-").map(Number);
  return { start, end };
};

export class TreeView {
  // Handlers: onWord(index, event), onPipe(word, event) and onNode(span, event) for a click or Enter,
  // and onHover(span or null). Without onNode a click folds the phrase; with it, a double click does.
  constructor(handlers = {}) {
    this.handlers = handlers;
    this.folded = new Set();
    this.zoom = null; // a scale, "fit", or null for the best readable one
    this.largest = 1.15;
    this.scrolling = 0.82; // the scale of a sentence that is too wide to fit
    this.onDraw = null;
    this.svg = svg("svg", { role: "group", "aria-label": "Words, pipes and tree" });
    this.element = html("div", { class: "tree" }, this.svg);
    this.svg.addEventListener("click", (event) => this.#activate(event));
    this.svg.addEventListener("keydown", (event) => event.key === "Enter" && this.#activate(event));
    this.svg.addEventListener("dblclick", ({ target }) => {
      const node = target.closest(".node");
      if (node && handlers.onNode) this.fold(parseSpan(node.dataset.span));
    });
    for (const type of ["pointerover", "focusin"]) this.svg.addEventListener(type, ({ target }) => this.#point(target));
    for (const type of ["pointerleave", "focusout"]) this.svg.addEventListener(type, () => this.#point(null));
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.resize()));
    this.observer.observe(this.element);
  }

  // See draw.js for what a scene holds. Zoom, folds, scroll and focus stay while the words do.
  draw(scene) {
    const fresh = JSON.stringify(scene.words) !== JSON.stringify(this.scene?.words);
    if (fresh) [this.folded, this.zoom, this.size] = [new Set(), null, null];
    const focused = this.svg.contains(this.svg.getRootNode().activeElement) && this.svg.getRootNode().activeElement;
    const { onWord, onPipe } = this.handlers;
    this.scene = scene;
    this.layout = layOut(scene, this.folded);
    const { elements, bottom } = drawScene(scene, this.layout, { words: !!onWord, pipes: !!onPipe, nodes: true });
    this.height = bottom - this.layout.top;
    this.svg.setAttribute("viewBox", `0 ${this.layout.top} ${this.layout.width} ${this.height}`);
    this.svg.replaceChildren(...elements);
    this.resize();
    this.light(this.lit);
    this.onDraw?.();
    if (fresh) this.element.scrollLeft = 0;
    if (focused) {
      const [[kind, value]] = Object.entries(focused.dataset);
      const again = this.svg.querySelector(`[tabindex][data-${kind}="${value}"]`);
      (again ?? this.element.closest("[tabindex]"))?.focus({ preventScroll: true });
    }
  }

  resize() {
    if (!this.layout || !this.element.clientWidth) return;
    const room = parseFloat(getComputedStyle(this.element).maxHeight) || Infinity;
    const across = (this.element.offsetWidth - 1) / this.layout.width;
    const fit = Math.min(across, (room - 1) / (this.height + this.layout.spare), this.largest);
    this.scale = this.zoom === "fit" ? fit : (this.zoom ?? (across < READABLE ? this.scrolling : Math.max(fit, READABLE)));
    const size = `width: ${this.layout.width * this.scale}px; height: ${this.height * this.scale}px`;
    if (size === this.size) return;
    this.svg.style.cssText = this.size = size;
    this.element.scrollTop = this.element.scrollHeight; // the words stay in sight
  }

  setZoom(zoom) {
    const { element } = this;
    const middle = (element.scrollLeft + element.clientWidth / 2) / element.scrollWidth;
    this.zoom = zoom;
    this.resize();
    element.scrollLeft = middle * element.scrollWidth - element.clientWidth / 2;
  }

  fold(span) {
    if (span.end - span.start > 1 && !this.folded.delete(spanKey(span))) this.folded.add(spanKey(span));
    this.draw(this.scene);
  }

  // Fold short phrases until the sentence fits, or else unfold everything.
  toggleFolds() {
    this.folded = this.folded.size ? new Set() : foldsToFit(this.scene, this.element.offsetWidth / READABLE);
    this.draw(this.scene);
  }

  light(span) {
    this.lit = span;
    lightSpans(this.svg, span);
  }

  // Scroll sideways, if need be, to bring a span into sight.
  reveal({ start, end }) {
    const { element, layout, scale } = this;
    const [left, right] = [layout.cellOf[start].left * scale, layout.cellOf[end - 1].right * scale];
    if (left >= element.scrollLeft && right <= element.scrollLeft + element.clientWidth) return;
    element.scrollTo({ left: Math.min(left - 40, (left + right - element.clientWidth) / 2), behavior: "smooth" });
  }

  destroy() {
    this.observer.disconnect();
  }

  #activate(event) {
    const { onWord, onPipe, onNode = (span) => this.fold(span) } = this.handlers;
    const { word, pipe, span } = event.target.closest(".word, .pipe, .node")?.dataset ?? {};
    const cell = word && this.layout.cellOf[word];
    if (span) onNode(parseSpan(span), event);
    else if (pipe) onPipe?.(Number(pipe), event);
    else if (cell?.folded) this.fold(cell);
    else if (cell) onWord?.(cell.start, event);
  }

  #point(target) {
    const word = target?.closest(".word")?.dataset.word;
    const holds = (node) => node.np && node.state !== "hidden" && node.start <= word && word < node.end;
    const key = target?.closest("[data-span]")?.dataset.span;
    const span = key ? parseSpan(key) : word ? (this.layout.nodes.findLast(holds) ?? null) : null;
    (this.handlers.onHover ?? ((span) => this.light(span)))(span);
  }
}

export function lightSpans(parent, span) {
  for (const element of parent.querySelectorAll(".lit")) element.classList.remove("lit");
  if (!span) return;
  for (const element of parent.querySelectorAll(`[data-span="${spanKey(span)}"]`)) element.classList.add("lit");
}

// Zoom, fit and fold buttons. `views` returns the views that they act on.
export function viewTools(views) {
  const each = (act) => () => views().forEach(act);
  const zoom = (factor) => each((view) => view.setZoom(clamp(view.scale * factor, 0.1, 4)));
  return html(
    "div",
    { class: "tools" },
    button("Zoom out", zoom(0.8), { icon: "minus" }),
    button("Zoom in", zoom(1.25), { icon: "plus" }),
    button("Fit", each((view) => view.setZoom(view.zoom === "fit" ? null : "fit")), { icon: "fit" }),
    button("Fold or unfold", each((view) => view.toggleFolds()), { icon: "fold" }),
  );
}

// Views that scroll sideways together, so that their words stay aligned.
export function scrollTogether(views) {
  for (const view of views) {
    view.element.onscroll = () => {
      if (!view.element.parentElement.matches(":hover, :focus-within")) return;
      for (const other of views) if (other !== view) other.element.scrollLeft = view.element.scrollLeft;
    };
  }
}
