// A strip under a view that is too wide to see at once: all its NPs, and a window that can be dragged.

import { classes, html, spanKey, svg } from "./dom.js";
import { lightSpans } from "./tree.js";

const HEIGHT = 30;

export class Overview {
  constructor(view) {
    this.view = view;
    this.bars = svg("svg", { preserveAspectRatio: "none" });
    this.window = html("div", { class: "window" });
    const attributes = { class: "overview", title: "The whole sentence. Drag to move along it.", "aria-hidden": "true" };
    this.element = html("div", attributes, this.bars, this.window);
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      this.#centre(event);
    });
    this.element.addEventListener("pointermove", (event) => event.buttons && this.#centre(event));
    view.element.addEventListener("scroll", () => this.#place());
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.#place()));
    for (const element of [view.element, view.svg]) this.observer.observe(element);
  }

  // Call it after the view is drawn. Inner NPs lie lowest, and what this step merges stands out.
  draw() {
    const { nodes, cells, width } = this.view.layout;
    const levels = nodes.reduce((most, node) => Math.max(most, node.np ? node.nested + 1 : 0), 3);
    const rise = (HEIGHT - 8) / levels;
    const bar = ({ left, right }, y, height, attributes) => svg("rect", { x: left, y, width: right - left, height, ...attributes });
    const nps = nodes.filter((node) => node.np && node.state !== "hidden");
    this.bars.setAttribute("viewBox", `0 0 ${width} ${HEIGHT}`);
    this.bars.replaceChildren(
      ...nodes.filter((node) => node.state === "pending").map((node) => bar(node, 0, HEIGHT, { class: "merging" })),
      ...cells.map((cell) => bar(cell, HEIGHT - 5, 2, { class: "cell" })),
      ...nps.map((node) => {
        const attributes = { class: classes("span", node.state), "data-span": spanKey(node) };
        return bar(node, HEIGHT - 5 - rise * (node.nested + 1), rise * 0.65, attributes);
      }),
    );
    this.#place();
  }

  light(span) {
    lightSpans(this.bars, span);
  }

  destroy() {
    this.observer.disconnect();
  }

  #place() {
    const { scrollLeft, scrollWidth, clientWidth } = this.view.element;
    this.element.hidden = scrollWidth <= clientWidth + 1;
    this.window.style.cssText = `left: ${(100 * scrollLeft) / scrollWidth}%; width: ${(100 * clientWidth) / scrollWidth}%`;
  }

  #centre({ clientX }) {
    const { left, width } = this.element.getBoundingClientRect();
    const { element } = this.view;
    element.scrollLeft = ((clientX - left) / width) * element.scrollWidth - element.clientWidth / 2;
  }
}
