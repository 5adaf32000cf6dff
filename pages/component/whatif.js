// The menu on a pipe that asks: what if it had another tag?

import { html, percent } from "./dom.js";
import { TAGS } from "./draw.js";

const ACTIONS = { NP: "Merge into a noun phrase", R: "Merge into another phrase", D: "Keep the pipe" };

export function askForTag(root, anchor, { tag: current, probabilities }, [before, after], onChoose) {
  const choices = TAGS.map((tag, index) =>
    html(
      "button",
      { type: "button", role: "menuitemradio", "aria-checked": String(tag === current), onclick: () => choose(tag) },
      html("b", { class: `chip ${tag}` }, tag),
      html("span", {}, ACTIONS[tag]),
      probabilities && html("small", {}, percent(probabilities[index])),
    ),
  );
  const title = html("div", { class: "sides" }, html("span", { class: "heading" }, "What if…"), before, html("b", {}, "|"), after);
  const menu = html("div", { class: "menu card", popover: "auto", role: "menu" }, title, choices);

  function choose(tag) {
    menu.hidePopover();
    if (tag !== current) onChoose(tag);
  }

  menu.addEventListener("toggle", ({ newState }) => newState === "closed" && menu.remove());
  menu.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const move = { ArrowDown: 1, ArrowUp: 2 }[event.key];
    if (!move) return;
    event.preventDefault();
    choices[(choices.indexOf(event.target) + move) % 3].focus();
  });
  root.append(menu);
  menu.showPopover();
  const { left, bottom } = anchor.getBoundingClientRect();
  menu.style.left = `${Math.max(8, Math.min(left - 20, innerWidth - menu.offsetWidth - 8))}px`;
  menu.style.top = `${Math.min(bottom + 4, innerHeight - menu.offsetHeight - 8)}px`;
  choices[TAGS.indexOf(current)].focus();
}
