// Running text with its NPs boxed, one inside the other.

import { classes, html, spanKey } from "./dom.js";
import { lightSpans } from "./tree.js";

// `gaps[i]` is the text before word `i`. Python cuts it, as offsets count code points and JavaScript does not.
function drawSentence({ words, gaps, nps }, attributes) {
  const path = [{ end: Infinity, element: html("span", attributes) }];
  let next = 0;
  words.forEach((word, index) => {
    while (path.at(-1).end <= index) path.pop();
    path.at(-1).element.append(gaps[index]);
    for (; nps[next]?.start === index; next++) {
      const element = html("mark", { "data-span": spanKey(nps[next]) });
      path.at(-1).element.append(element);
      path.push({ end: nps[next].end, element });
    }
    path.at(-1).element.append(word);
  });
  return path[0].element;
}

export class Passage {
  // onHover(span or null) and onPick(span) are for the current sentence; onOpen(index) for a click on another.
  constructor({ onHover, onPick, onOpen }) {
    this.onOpen = onOpen;
    this.element = html("div", { class: "passage card", onpointerleave: () => onHover(null) });
    const spanAt = ({ target }) => {
      const [start, end] = target.closest(".current mark")?.dataset.span.split("-").map(Number) ?? [];
      return end ? { start, end } : null;
    };
    this.element.addEventListener("pointerover", (event) => onHover(spanAt(event)));
    this.element.addEventListener("click", (event) => spanAt(event) && onPick(spanAt(event)));
  }

  draw(sentences) {
    const open = (index) => ({
      tabindex: 0,
      role: "button",
      title: `Open sentence ${index + 1}`,
      onclick: () => this.onOpen(index),
      onkeydown: (event) => event.key === "Enter" && this.onOpen(index),
    });
    const drawn = sentences.map((sentence) =>
      drawSentence(sentence, {
        class: classes("sentence", sentence.current && "current"),
        ...(sentence.current ? {} : open(sentence.index)),
      }),
    );
    const { element } = this;
    element.hidden = !sentences.length;
    element.replaceChildren(...drawn.flatMap((sentence) => [sentence, " "]));
    this.current = element.querySelector(".current");
    const top = this.current?.offsetTop ?? 0;
    if (top < element.scrollTop || top > element.scrollTop + element.clientHeight - 40) element.scrollTop = top - 20;
  }

  light(span) {
    if (this.current) lightSpans(this.current, span);
  }
}
