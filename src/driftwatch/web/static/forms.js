// Shortcut keys, one action for a double click, and typed text that outlives a refusal.
(() => {
  const DOUBLE_PRESS_MS = 400, DOUBLE_PRESS_PIXELS = 10, SUBMITTING_MS = 5000;

  // A browser may be set to refuse storage. The forms then work without it.
  function recall(name) {
    try { return JSON.parse(sessionStorage.getItem(`driftwatch-${name}`)); } catch { return null; }
  }
  function remember(name, value) {
    try { sessionStorage.setItem(`driftwatch-${name}`, JSON.stringify(value)); } catch {}
  }

  // Links are relative, so the overview's address must end in a slash.
  if ("overview" in document.documentElement.dataset && !location.pathname.endsWith("/")) {
    location.replace(`${location.origin}${location.pathname}/${location.search}`);
  }

  const waiting = [];  // keys that were typed, the first of which is being acted on

  // A key presses the button that names it. On a keyboard that is not Latin, its position counts.
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input, textarea, select");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "");
    if (waiting.push(key.toLowerCase()) === 1) pressWaiting();
  });

  // A browser drops the keys that are typed while it loads a page. So where one reply follows
  // another, the next is fetched into this page, and keys wait their turn.
  async function pressWaiting() {
    for (; waiting.length; waiting.shift()) {
      const button = [...document.querySelectorAll("[aria-keyshortcuts]")]
        .find((each) => each.getAttribute("aria-keyshortcuts") === waiting[0]);
      if (!button) continue;
      const staysHere = document.querySelector("[data-address]") && (button.form || button.href);
      if (staysHere && await showNext(button).catch(() => false)) continue;
      waiting.length = 0;
      return button.click();  // after a failure too, so that the browser shows what went wrong
    }
  }

  async function showNext(button) {
    const { form } = button;
    const response = await (form
      ? fetch(button.getAttribute("formaction") ?? form.action,
        { method: "POST", body: new URLSearchParams(new FormData(form, button)) })
      : fetch(button.href));
    if (!response.ok) return false;
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.getElementById("main").replaceWith(document.adoptNode(next.getElementById("main")));
    const own = document.querySelector("[data-address]")?.dataset.address;
    history.pushState(null, "", new URL(own ?? "", response.url));
    window.onpopstate = () => location.reload();
    window.scrollTo(0, 0);
    return true;
  }

  // The second half of a double click often lands on the next page, so the first is remembered.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("form[method=post] button, [aria-keyshortcuts]");
    if (!button || !event.detail) return;
    const key = button.getAttribute("aria-keyshortcuts");
    const press = { at: Date.now(), key, place: [event.clientX, event.clientY] }, last = recall("press");
    const isNear = (pixel, axis) => Math.abs(pixel - last.place?.[axis]) < DOUBLE_PRESS_PIXELS;
    const repeated = last && Math.abs(press.at - last.at) < DOUBLE_PRESS_MS
      && ((key && key === last.key) || press.place.every(isNear));
    if (repeated) event.preventDefault();
    else remember("press", press);
  });

  const typedIn = (form) => [...form.elements].filter(
    (field) => field.matches("textarea, select, input:not([type=hidden], [type=password])"));

  let submittedAt = -Infinity;
  window.addEventListener("pageshow", () => { submittedAt = -Infinity; });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (performance.now() - submittedAt < SUBMITTING_MS) return event.preventDefault();
    submittedAt = performance.now();
    if (form.id) remember("draft", { form: form.id, values: typedIn(form).map((f) => [f.name, f.value]) });
  });

  document.addEventListener("DOMContentLoaded", () => {
    const draft = document.getElementById("unsaved") && recall("draft");
    const form = draft && document.getElementById(draft.form);
    if (form) {
      const values = new Map(draft.values);
      for (const field of typedIn(form)) field.value = values.get(field.name) ?? field.value;
      form.closest("details")?.setAttribute("open", "");
    }
    // A page that shows "the next reply" takes that reply's own address, for Back and reload.
    const own = document.querySelector("[data-address]");
    if (own) history.replaceState(null, "", own.dataset.address);
  });
})();
