// Loaded on every page: the theme switch, copy and print buttons, confirmations and local times.
const root = document.documentElement;
const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  return root.dataset.theme === "dark" || (root.dataset.theme !== "light" && darkSchemeQuery.matches);
}

export function onThemeChange(listener) {
  darkSchemeQuery.addEventListener("change", listener);
  new MutationObserver(listener).observe(root, { attributeFilter: ["data-theme"] });
}

async function copyTextBlock(button) {
  const block = button.closest("figure").querySelector("pre");
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(block.textContent);
  } else {
    // Browsers provide no Clipboard API over plain HTTP.
    getSelection().selectAllChildren(block);
    document.execCommand("copy");
  }
  button.textContent = gettext("Copied");
  setTimeout(() => (button.textContent = gettext("Copy")), 1500);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copyTextBlock(target);
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-theme-toggle]")) {
    root.dataset.theme = isDark() ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  }
  for (const menu of document.querySelectorAll(".menu, .language-menu")) {
    if (!menu.contains(target)) menu.open = false;
  }
});

document.addEventListener("input", ({ target }) => {
  const { requires } = target.dataset;
  if (requires) target.form.elements[requires].required = target.value !== "";
});

document.addEventListener("submit", (event) => {
  const confirmation = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (confirmation && !confirm(confirmation)) event.preventDefault();
});

// The browser's regional variant of the page's language, such as en-GB, if it has one.
const { locale: browserLocale } = Intl.DateTimeFormat().resolvedOptions();
export const locale = browserLocale.startsWith(`${root.lang}-`) ? browserLocale : root.lang;
const timeFormat = new Intl.DateTimeFormat(locale, {
  year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit",
  timeZoneName: "short",
});

/** Formats each <time> in `container`. Call it on content that a script adds to the page. */
export function localizeTimes(container) {
  for (const time of container.querySelectorAll("time")) {
    time.textContent = timeFormat.format(new Date(time.dateTime));
  }
}

localizeTimes(document);

// After the page's own modules, which reserve the outbox records that they edit.
document.addEventListener("DOMContentLoaded", () => {
  const keyPrefix = `outbox:${document.body.dataset.user}:`;
  if (Object.keys(localStorage).some((key) => key.startsWith(keyPrefix))) import("./outbox-uploader.js");
});
