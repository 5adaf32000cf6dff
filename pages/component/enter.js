// Makes Enter send a text field of the page, while it holds one finished line. Shift+Enter starts a new line.

const count = (text, pattern) => text.match(pattern)?.length ?? 0;
const isOpenTree = (text) => /^\s*[([]/.test(text) && count(text, /[([]/g) > count(text, /[)\]]/g);

export default function enter() {
  let data = null;

  function onKey(event) {
    const { key, shiftKey, isComposing, target } = event;
    if (key !== "Enter" || shiftKey || isComposing || !target.matches(`${data.field} textarea`)) return;
    if (data.lines || target.value.trim().includes("\n") || isOpenTree(target.value)) return;
    event.preventDefault();
    target.blur(); // which also hands the keys to the player
  }

  document.addEventListener("keydown", onKey, true);
  return { update: (next) => (data = next), destroy: () => document.removeEventListener("keydown", onKey, true) };
}
