// Actions that the server has not confirmed. They are all sent each time, as a quick series of events may
// arrive as its last one alone, and they outlive a reload. The server does each token once.

const KEY = "nestnp-unsaved-actions";
const PATIENCE = 2500; // milliseconds before they are sent again

export class Outbox {
  constructor(send, onLate) {
    this.send = send;
    this.onLate = onLate;
    this.late = false;
    this.actions = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
    this.warn = (event) => this.late && event.preventDefault();
    this.hold = (event) => this.#hold(event);
    window.addEventListener("beforeunload", this.warn);
    window.addEventListener("click", this.hold, true);
    if (this.actions.length) this.timer = setTimeout(() => this.#flush());
  }

  add(...actions) {
    const token = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#keep([...this.actions, ...actions.map((action) => ({ ...action, token: token() }))]);
    this.#flush();
  }

  // `head` is the sentence's last change: it and all before it are saved, whatever the list says.
  confirm(tokens, head) {
    const last = this.actions.findIndex(({ token }) => token === head);
    const waiting = this.actions.filter(({ token }, index) => index > last && !tokens.includes(token));
    if (waiting.length < this.actions.length) this.late = false;
    this.#keep(waiting);
    if (!waiting.length) this.#follow();
  }

  destroy() {
    clearTimeout(this.timer);
    window.removeEventListener("beforeunload", this.warn);
    window.removeEventListener("click", this.hold, true);
  }

  // Going to another page cancels what the server has not started on, so a link waits for the saving.
  // A second click goes at once: the actions are then sent on the next visit.
  #hold(event) {
    const link = event.target.closest?.("a[href]");
    if (!link || !this.actions.length || this.link === link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.link = link;
  }

  #follow() {
    const { link } = this;
    this.link = null;
    if (link) setTimeout(() => link.click());
  }

  #keep(actions) {
    this.actions = actions;
    sessionStorage.setItem(KEY, JSON.stringify(actions.filter(({ kind }) => kind !== "go")));
  }

  #flush(patience = PATIENCE) {
    clearTimeout(this.timer);
    if (!this.actions.length) return;
    this.send({ actions: this.actions });
    this.timer = setTimeout(() => {
      this.late = this.actions.length > 0;
      if (this.late) this.onLate();
      this.#flush(Math.min(2 * patience, 8 * PATIENCE));
    }, patience);
  }
}
