// Estimates of the server's clock and of the deadline. Neither depends on the system clock.
const { secondsLeft } = document.getElementById("clock")?.dataset ?? {};
let deadlineMs = secondsLeft ? performance.now() + 1000 * secondsLeft : Infinity;
let serverOffsetMs = -Infinity;

export const getRemainingMs = () => deadlineMs - performance.now();

export function setRemainingSeconds(seconds) {
  deadlineMs = performance.now() + 1000 * seconds;
}

/** Returns Unix time in seconds. It never decreases, and is never ahead of the server. */
export const getServerTime = () => (performance.now() + serverOffsetMs) / 1000;

export function syncServerTime(serverTime) {
  serverOffsetMs = Math.max(serverOffsetMs, 1000 * serverTime - performance.now());
}
