// The line in which the editor tells what happened, and asks for a text or a yes.

import { button, html } from "./dom.js";

export class Prompt {
  // `onClose` is called when a question is over, so that the editor can take the keys again.
  constructor(onClose) {
    this.onClose = onClose;
    this.element = html("div", { role: "status" });
  }

  tell(text, kind = "") {
    this.#show(kind, null, html("span", {}, text));
  }

  confirm(text, verb, then) {
    this.#show("warning", { then }, html("span", {}, text), this.#buttons(verb));
  }

  // `then` may return a complaint, which keeps the question open. A click on one of `choices` answers at once.
  ask(text, then, { value = "", choices = [], most = 100 } = {}) {
    const input = html("input", { "aria-label": text, value, maxlength: most, spellcheck: "false", autocomplete: "off" });
    const pick = (choice) => button(choice, () => ((input.value = choice), this.answer()));
    const chips = html("div", { class: "choices" }, choices.map(pick));
    this.#show("asking", { then, input }, html("b", {}, text), input, chips, this.#buttons("OK"));
    input.focus({ preventScroll: true });
    input.select();
  }

  answer() {
    const { then, input } = this.question;
    const question = this.question;
    const complaint = then(input?.value.trim());
    if (input && typeof complaint === "string") {
      input.setCustomValidity(complaint);
      input.reportValidity();
      input.oninput = () => input.setCustomValidity("");
    } else if (this.question === question) this.cancel();
    else if (!this.question?.input) this.onClose();
  }

  cancel() {
    this.tell("");
    this.onClose();
  }

  #buttons(verb) {
    const yes = button(verb, () => this.answer(), { primary: true, keys: "Enter" });
    return html("div", { class: "tools" }, yes, button("Cancel", () => this.cancel(), { keys: "Esc" }));
  }

  #show(kind, question, ...children) {
    this.question = question;
    this.element.className = `prompt ${kind}`;
    this.element.replaceChildren(...children);
  }
}
