// The review of a proposed case: a key for each field, and typed text that outlives a reload.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.querySelector("form[data-draft]");
  if (!form) return;
  history.replaceState(null, "", `?id=${form.dataset.draft}`);
  const fields = [...form.querySelectorAll("textarea")], name = "driftwatch-review";

  try { // a browser may be set to refuse storage
    const draft = JSON.parse(sessionStorage.getItem(name));
    if (draft?.id === form.dataset.draft) fields.forEach((field, n) => { field.value = draft.texts[n]; });
    form.addEventListener("input", () => sessionStorage.setItem(
      name, JSON.stringify({ id: form.dataset.draft, texts: fields.map((field) => field.value) })));
  } catch {}
  for (const field of fields) if (field.value) field.closest("details")?.setAttribute("open", "");

  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.repeat) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.requestSubmit(form.querySelector("[value=accept]"));
    } else if (event.target.matches("textarea, input")) {
      if (event.key === "Escape") event.target.blur();
    } else if (!(event.ctrlKey || event.metaKey || event.altKey)) {
      const key = /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "");
      const field = fields.find((each) => each.dataset.key === key.toLowerCase());
      if (!field) return;
      event.preventDefault();
      field.closest("details")?.setAttribute("open", "");
      field.focus();
      field.setSelectionRange(field.value.length, field.value.length);
    }
  });
});
