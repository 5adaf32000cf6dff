// Play, pause, back, forward and the scrubber, over positions 0 to `last`.

import { button, clamp, html, icon } from "./dom.js";

const PAUSE = 1300; // milliseconds on each step

export class Transport {
  constructor(onMove) {
    Object.assign(this, { onMove, at: 0, last: 0, timer: null });
    this.earlier = [
      button("First step", () => this.go(0), { icon: "first", keys: "Home" }),
      button("Back", () => this.go(this.at - 1), { icon: "back", keys: "←" }),
    ];
    this.later = [
      button("Forward", () => this.go(this.at + 1), { icon: "forward", keys: "→" }),
      button("Finished tree", () => this.go(this.last), { icon: "last", keys: "End" }),
    ];
    this.toggle = html("button", { type: "button", class: "primary toggle", title: "Space", onclick: () => this.playOrPause() });
    this.scrubber = html("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => this.go(Number(this.scrubber.value)) });
    this.counter = html("span", { class: "counter" });
    const buttons = html("div", { class: "tools" }, this.earlier, this.later);
    this.element = html("div", { class: "transport" }, this.toggle, buttons, this.scrubber, this.counter);
  }

  // Move to a position, and stop there unless `playing`.
  go(position, playing = false) {
    this.stop();
    this.at = clamp(position, 0, this.last);
    const { at, last } = this;
    if (playing && at < last) this.timer = setTimeout(() => this.go(at + 1, true), PAUSE);
    const label = this.timer ? "Pause" : at === last ? "Replay" : "Play";
    this.toggle.replaceChildren(icon(label.toLowerCase()), label);
    this.counter.textContent = at < last ? `Step ${at + 1} of ${last}` : `Done in ${last} step${last === 1 ? "" : "s"}`;
    Object.assign(this.scrubber, { max: last, value: at, ariaValueText: this.counter.textContent });
    // Not `disabled`, which would drop the keyboard's focus.
    for (const control of this.earlier) control.ariaDisabled = at === 0;
    for (const control of this.later) control.ariaDisabled = at === last;
    this.element.hidden = !last;
    this.onMove(at);
  }

  playOrPause() {
    this.go(this.at === this.last ? 0 : this.at, !this.timer);
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
  }

  // Page Up and Page Down are what a presenter's remote sends.
  actionFor(key, presenting) {
    const back = () => this.go(this.at - 1);
    const forward = () => this.go(this.at + 1);
    return {
      ArrowLeft: back,
      ArrowRight: forward,
      Home: () => this.go(0),
      End: () => this.go(this.last),
      " ": () => this.playOrPause(),
      ...(presenting && { PageUp: back, PageDown: forward }),
    }[key];
  }
}
