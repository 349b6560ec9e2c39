// Keeps a page up to date: fetches it again, and changes only the nodes that differ.
// What someone has typed, focused, selected or unfolded therefore stays as it is.
(() => {
  const keyOf = (node) =>
    node instanceof Element ? `${node.tagName}#${node.id}#${node.getAttribute("name")}` : node.nodeName;

  function patch(shown, fresh) {
    if (!(shown instanceof Element)) {
      if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
      return;
    }
    for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || value === shown.getAttribute(name)) continue;
      if (value === null) shown.removeAttribute(name);
      else shown.setAttribute(name, value);
    }
    let next = shown.firstChild;
    for (const child of [...fresh.childNodes]) {
      const match = matchFor(child, next);
      if (!match) {
        shown.insertBefore(document.importNode(child, true), next);
        continue;
      }
      removeUpTo(next, match);
      patch(match, child);
      next = match.nextSibling;
    }
    removeUpTo(next, null);
  }

  // The search stops at an element whose id the fresh page still has, so that one is never removed.
  function matchFor(child, first) {
    for (let node = first; node; node = node.nextSibling) {
      if (keyOf(node) === keyOf(child)) return node;
      if (node.id && child.ownerDocument.getElementById(node.id)) return null;
    }
    return null;
  }

  function removeUpTo(first, end) {
    for (let node = first; node !== end; ) {
      const after = node.nextSibling;
      node.remove();
      node = after;
    }
  }

  // Gives the reason, where the page could not be brought up to date.
  async function update() {
    let response, text;
    try {
      response = await fetch(location.href, { signal: AbortSignal.timeout(30000) });
      text = await response.text();
    } catch {
      return "The daemon does not answer.";
    }
    if (response.status === 401) return "Your login has ended. Reload the page to log in again.";
    const fresh = new DOMParser().parseFromString(text, "text/html");
    if (!response.ok || !fresh.getElementById("as-of")) {
      return fresh.getElementById("problem")?.textContent ?? `The answer was HTTP ${response.status}.`;
    }
    document.title = fresh.title;
    for (const id of ["main", "as-of"]) patch(document.getElementById(id), fresh.getElementById(id));
    return "";
  }

  let timer, updating = false;

  async function follow() {
    if (updating) return;
    updating = true;
    const began = performance.now();
    const problem = await update();
    updating = false;
    const notice = document.getElementById("stale");
    notice.hidden = !problem;
    notice.querySelector("span").textContent = problem;
    plan(performance.now() - began);
  }

  // A page that is slow to make is asked for less often, and so is one that no one is looking at.
  function plan(took) {
    clearTimeout(timer);
    const seconds = Number(document.getElementById("main").dataset.refresh);
    if (!seconds) return;
    const wait = document.hidden ? 60000 : Math.max(seconds * 1000, took * 4);
    timer = setTimeout(follow, Math.min(wait, 60000));
  }

  document.addEventListener("DOMContentLoaded", () => plan(0));
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && document.getElementById("main")?.dataset.refresh) follow();
  });
})();
