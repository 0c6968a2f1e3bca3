// Reloads each element that has data-refresh, from its data-source or the current URL, until the
// server omits that attribute.
const INTERVAL_MS = 700;

export async function refresh(id) {
  const element = document.getElementById(id);
  const response = await fetch(element.dataset.source ?? location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const replacement = page.getElementById(id);
  if (!replacement) element.removeAttribute("data-refresh"); // signed out, or the object was deleted
  else if (!replacement.isEqualNode(element)) document.getElementById(id).replaceWith(replacement);
}

async function refreshAll() {
  const elements = document.hidden ? [] : [...document.querySelectorAll("[data-refresh]")];
  await Promise.allSettled(elements.map(({ id }) => refresh(id)));
  setTimeout(refreshAll, INTERVAL_MS);
}

setTimeout(refreshAll, INTERVAL_MS);
