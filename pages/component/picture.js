// One scene, with no controls.

import { html } from "./dom.js";
import { TreeView } from "./tree.js";

export default function picture(root) {
  const view = new TreeView();
  root.append(html("div", { class: "card" }, view.element));
  return { update: (scene) => view.draw(scene), destroy: () => view.destroy() };
}
