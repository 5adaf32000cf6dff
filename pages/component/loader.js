// Links the modules in SOURCES and runs MODE. Python puts both constants above this file.
//
// A mode's default export is `(root, send) => ({ update(data), destroy() })`. `update` is called
// whenever the data changes. `send(event)` reaches Python; a quick series may arrive as its last
// event alone, so each should carry the whole state.

const urls = {};

function link(name) {
  if (!urls[name]) {
    const source = SOURCES[name].replace(/from "\.\/([\w-]+)\.js"/g, (_, other) => `from "${link(other)}"`);
    const named = `${source}\n//# sourceURL=nestnp/${name}.js`;
    urls[name] = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
  }
  return urls[name];
}

// Words are measured before they are placed, so their font has to be there.
const [{ default: create }] = await Promise.all([
  import(link(MODE)),
  document.fonts.load('19px "Source Serif"'),
]);
const instances = new WeakMap();

export default function render({ parentElement, data, setStateValue }) {
  if (!instances.has(parentElement)) {
    const root = parentElement.appendChild(document.createElement("div"));
    root.className = `nestnp ${MODE}`;
    const instance = { root };
    const send = (event) => instance.setStateValue?.("event", { ...event, nonce: Math.random() });
    instance.mode = create(root, send);
    instances.set(parentElement, instance);
  }
  const instance = instances.get(parentElement);
  instance.setStateValue = setStateValue;
  if (instance.json !== data.json) {
    instance.json = data.json;
    instance.mode.update(JSON.parse(data.json));
  }
  // Streamlit also calls this for a render that a newer one has overtaken, while the view is still in use.
  return () =>
    setTimeout(() => {
      if (!parentElement.isConnected && instances.delete(parentElement)) {
        instance.mode.destroy?.();
        instance.root.remove();
      }
    });
}
