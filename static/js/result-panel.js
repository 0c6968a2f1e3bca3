// Shows a result and long-polls for its updates: the server holds each request until there is one.
import { localizeTimes } from "./site.js";

const RETRY_DELAY_MS = 2000;
const MIN_POLL_INTERVAL_MS = 50;
const panel = document.getElementById("panel");
const announcer = document.getElementById("announcer"); // a live region, for screen readers
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let pollController = new AbortController();

function renderPanel(html) {
  panel.innerHTML = html;
  localizeTimes(panel);
  const summary = panel.querySelector("[data-summary]")?.textContent.trim();
  if (announcer.textContent !== summary) announcer.textContent = summary;
}

export function showError(text) {
  showMessage(text, "notice error");
}

export function showMessage(text, className) {
  showResult(`<p class="${className}" data-summary></p>`);
  panel.firstChild.textContent = announcer.textContent = text;
}

export function showResult(html) {
  renderPanel(html);
  pollResult();
}

/** Cancels any earlier polling, and polls while the panel's content has a `data-poll-url`. */
export async function pollResult() {
  pollController.abort();
  const { signal } = (pollController = new AbortController());
  let url;
  while (!signal.aborted && (url = panel.querySelector("[data-poll-url]")?.dataset.pollUrl)) {
    try {
      const response = await fetch(url, { signal });
      if (response.status === 404) return showError(gettext("This result no longer exists, or you are signed out."));
      if (!response.ok) throw new Error(response.statusText);
      renderPanel(await response.text());
      await sleep(MIN_POLL_INTERVAL_MS);
    } catch {
      await sleep(RETRY_DELAY_MS); // the server may be restarting, and resumes judging afterward
    }
  }
}
