// Refreshes the scoreboard while its tab is visible.
import { localizeTimes } from "./site.js";

const REFRESH_INTERVAL_MS = 15_000;
let isFetching = false;

async function refreshScoreboard() {
  if (document.hidden || isFetching) return;
  isFetching = true;
  // The header gives this request a low priority on a busy server.
  const response = await fetch(location.href, { headers: { "X-Refresh": "1" } }).catch(() => null);
  isFetching = false;
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  localizeTimes(page);
  const [current, updated] = [document, page].map((root) => root.getElementById("scoreboard"));
  if (!updated || updated.innerHTML === current.innerHTML) return;
  const scrollLeft = current.querySelector(".scoreboard")?.scrollLeft ?? 0;
  current.replaceWith(updated);
  updated.querySelector(".scoreboard")?.scrollTo(scrollLeft, 0);
}

setInterval(refreshScoreboard, REFRESH_INTERVAL_MS);
document.addEventListener("visibilitychange", refreshScoreboard);
