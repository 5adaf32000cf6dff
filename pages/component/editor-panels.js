// What stands under the editor: other versions of the sentence, its comments and its history.

import { button, html } from "./dom.js";
import { drawable, npsOnlyIn } from "./editor-scene.js";
import { TreeView } from "./tree.js";

const sameWords = (a, b) => JSON.stringify(a.words) === JSON.stringify(b.words);
const marked = (phrases, kind, text) => phrases.map(({ start, end }) => ({ start, end, kind, text }));

// One other version at a time, with its differences marked. A click on one of them takes it over.
export class OtherVersion {
  constructor(toggleNp, buttons) {
    const onNode = (span) => this.marks.some(({ start, end }) => start === span.start && end === span.end) && toggleNp(span);
    this.view = new TreeView({ onNode });
    this.title = html("b");
    this.about = html("span");
    this.head = html("div", { class: "note" }, html("span", {}, this.title, " ", this.about), buttons);
    this.element = html("section", { class: "other" }, this.head, this.view.element);
  }

  // Returns the marks for the editor's own tree.
  draw(own, data) {
    const [other] = data.others;
    this.element.hidden = !other;
    if (!other) return [];
    const { scene } = other;
    const comparable = sameWords(own, scene);
    const only = (a, b) => (comparable ? npsOnlyIn(a, b, data.npLabels) : []);
    const nouns = scene.nouns.flatMap((noun, word) => (comparable && other.nounsKnown && noun !== own.nouns[word] ? [{ start: word, end: word + 1 }] : []));
    const [theirs, ours] = [only(scene, own), only(own, scene)];
    const unmarked = nouns.filter(({ start, end }) => ![...theirs, ...ours].some((np) => np.start === start && np.end === end));
    this.marks = marked(theirs, "differs", "only in this version");
    const count = theirs.length + ours.length + unmarked.length;
    const differences = !comparable ? "It has other words." : count ? `${count} ${count > 1 ? "differences" : "difference"} left: click a marked NP to take it over.` : "The NPs and nouns are the same now.";
    this.element.classList.toggle("conflict", !!other.drop);
    this.head.role = other.drop ? "alert" : null;
    this.title.textContent = other.title;
    this.about.textContent = `${other.about} ${differences}${data.others.length > 1 ? ` (1 of ${data.others.length} versions)` : ""}`;
    this.view.draw({ ...drawable(scene, data), marks: this.marks });
    return [...marked(ours, "differs", "only in this version"), ...marked(theirs, "missing", "NP in the other"), ...marked(unmarked, "hint", "noun?")];
  }
}

const when = (seconds) => new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export class History {
  constructor(restore) {
    this.restore = restore;
    this.comments = html("div", { class: "comments" });
    this.summary = html("summary");
    this.list = html("ol");
    this.details = html("details", { class: "history" }, this.summary, this.list);
    this.element = html("div", {}, this.comments, this.details);
  }

  draw(lines) {
    const comments = lines.filter(({ kind }) => kind === "comment");
    const newest = lines.findLast(({ kind }) => kind === "edit");
    const row = (line) => {
      const isState = !["note", "comment"].includes(line.kind) && line !== newest;
      const late = ["conflict", "settled"].includes(line.kind) ? " (in conflict)" : "";
      const restore = isState && button("Restore", () => this.restore(line.id));
      return html("li", {}, html("time", {}, when(line.time)), html("b", {}, line.author), html("span", {}, line.summary + late), restore);
    };
    this.comments.replaceChildren(...comments.map(({ author, summary, time }) => html("p", {}, html("b", {}, author), html("span", {}, summary), html("time", {}, when(time)))));
    this.details.hidden = !lines.length;
    this.summary.textContent = `History (${lines.filter(({ author }) => author).length})`;
    this.list.replaceChildren(...lines.toReversed().map(row));
  }
}
