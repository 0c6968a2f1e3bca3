// Shows an activity's countdown and a notice of new clarifications. The server enforces the deadline.
import { getRemainingMs, setRemainingSeconds } from "./deadline.js";
import { hasUnstoredRecords } from "./outbox.js";

const POLL_INTERVAL_MS = 30_000;
const RENDER_INTERVAL_MS = 250;
const WARNING_THRESHOLD_S = 300;
const clock = document.getElementById("clock");
const timers = document.querySelectorAll("[role=timer]"); // a paper has a second, sticky timer
const { statusUrl, overviewUrl, lastReadKey, secondsLeft } = clock.dataset;
const isUpcoming = "upcoming" in clock.dataset;
let endTimeMs = secondsLeft ? performance.now() + 1000 * secondsLeft : null;
let pollTimeoutId;

function formatDuration(seconds) {
  const days = Math.floor(seconds / 86_400);
  if (days >= 2) return interpolate(ngettext("%(days)s day", "%(days)s days", days), { days }, true);
  const formatTwoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${formatTwoDigits(seconds / 60)}:${formatTwoDigits(seconds)}`;
}

function renderTimers() {
  if (endTimeMs === null) return;
  const remainingS = Math.max(0, Math.ceil(Math.min(endTimeMs - performance.now(), getRemainingMs()) / 1000));
  for (const timer of timers) {
    if (isUpcoming) timer.textContent = interpolate(gettext("Starts in %(time)s"), { time: formatDuration(remainingS) }, true);
    else timer.textContent = remainingS ? formatDuration(remainingS) : gettext("Time is over");
    timer.classList.toggle("bad", !isUpcoming && remainingS < WARNING_THRESHOLD_S);
  }
}

function updateClarificationNotice(latestTime) {
  const isFirstPoll = !pollTimeoutId;
  if (isFirstPoll && document.getElementById("clarifications")) localStorage.setItem(lastReadKey, latestTime);
  document.getElementById("new-clarification").hidden = latestTime <= Number(localStorage.getItem(lastReadKey));
}

async function pollStatus() {
  clearTimeout(pollTimeoutId);
  try {
    const status = await (await fetch(statusUrl)).json();
    updateClarificationNotice(status.latest_message);
    if (isUpcoming || endTimeMs !== null) {
      const remainingS = isUpcoming ? status.seconds_to_start : status.seconds_left;
      endTimeMs = remainingS ? performance.now() + 1000 * remainingS : 0;
      if (!isUpcoming) setRemainingSeconds(remainingS);
      // An editor stays open, so that unsent code can still be read.
      if (!remainingS && !hasUnstoredRecords() && !document.querySelector("#solution, #scoreboard")) location.assign(overviewUrl);
    }
  } catch {
    // Offline or signed out. The timer continues from the last known value.
  }
  const untilEndMs = endTimeMs ? Math.max(1000, endTimeMs - performance.now()) : Infinity;
  clearTimeout(pollTimeoutId);
  pollTimeoutId = setTimeout(pollStatus, Math.min(POLL_INTERVAL_MS, untilEndMs));
  renderTimers();
}

// performance.now() may not advance while the computer sleeps.
document.addEventListener("visibilitychange", () => document.hidden || pollStatus());
addEventListener("online", pollStatus);
setInterval(renderTimers, RENDER_INTERVAL_MS);
renderTimers();
pollStatus();
