// Trees over the same words, one above the other, with their differences marked.

import { html } from "./dom.js";
import { legend } from "./legend.js";
import { TreeView, scrollTogether, viewTools } from "./tree.js";

export default function diff(root) {
  const light = (span) => views.forEach((view) => view.light(span));
  const views = [0, 1].map(() => new TreeView({ onHover: light }));
  const titles = views.map(() => html("div", { class: "heading" }));
  const note = html("span");
  const footer = html("div");
  const sections = views.map((view, index) => html("section", {}, titles[index], view.element));
  const bar = html("div", { class: "bar" }, note, viewTools(() => views));
  root.append(html("div", { class: "card" }, bar, html("div", { class: "trees" }, sections), footer));
  scrollTogether(views);

  function update(data) {
    const marks = data.trees.flatMap((tree) => tree.marks);
    note.textContent = data.note;
    data.trees.forEach((tree, index) => {
      titles[index].textContent = tree.title;
      views[index].draw(tree);
      if (marks.length) views[index].reveal(marks[0]);
    });
    footer.replaceChildren(legend(marks.map((mark) => mark.kind), data.meanings));
  }

  return { update, destroy: () => views.forEach((view) => view.destroy()) };
}
