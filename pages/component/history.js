// Tells Python when the browser's Back or Forward leads to another view of this page.
// Python cannot tell that from the address alone: a quick second click still carries the old one.

export default function history(root, send) {
  const { pathname } = location;
  const onMove = () => location.pathname === pathname && send({ query: location.search.slice(1) });
  addEventListener("popstate", onMove, true);
  return { update() {}, destroy: () => removeEventListener("popstate", onMove, true) };
}
