// Stores code and paper answers in localStorage until the server has acknowledged them.
//
// A record has a `key`, a `kind` ("draft" or "answers"), a `url`, a `title` and a `status`:
// "unsent", "late" (stored as late work) or "conflict" (the server has a newer draft).
// A draft's `itemId` is an ActivityProblem ID. Stored records outlive an upgrade, so do not rename their keys.
const userId = document.body.dataset.user;
const KEY_PREFIX = `outbox:${userId}:`; // several students may share a computer
const REQUEST_TIMEOUT_MS = 15_000;
const MAX_KEEPALIVE_BYTES = 60_000; // browsers send at most 64 KB from a page that is closing
const STATES_BY_STATUS = { 200: "saved", 204: "saved", 202: "late", 400: "invalid", 403: "signedOut", 404: "unavailable", 409: "conflict", 429: "throttled" };

const memoryRecords = new Map(); // those that localStorage rejected
const editedKeys = new Set();

export const createEditId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36)).join("");

/** The background uploader skips a record that this page is editing. */
export const reserveRecord = (key) => editedKeys.add(key);
export const isRecordReserved = (key) => editedKeys.has(key);
export const hasUnstoredRecords = () => [...memoryRecords.values()].some(({ status }) => status === "unsent");

export function readRecord(key) {
  return memoryRecords.get(key) ?? JSON.parse(localStorage.getItem(KEY_PREFIX + key));
}

export function writeRecord(record) {
  try {
    localStorage.setItem(KEY_PREFIX + record.key, JSON.stringify({ ...record, storedAt: Date.now() }));
    memoryRecords.delete(record.key);
  } catch {
    memoryRecords.set(record.key, record); // the storage quota is exceeded
  }
}

export function deleteRecord(key) {
  memoryRecords.delete(key);
  localStorage.removeItem(KEY_PREFIX + key);
}

/** Returns this user's stored records, the most recently edited first. */
export function listRecords() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
  const records = keys.map((key) => readRecord(key.slice(KEY_PREFIX.length))).filter(Boolean);
  return records.sort((first, second) => second.editedAt - first.editedAt);
}

export function uploadDraft(record, signal) {
  const body = new URLSearchParams({
    user_id: userId,
    item_id: record.itemId,
    language: record.language,
    code: record.code,
    base_revision: record.baseRevision,
    edit_id: record.editId,
    sequence: record.sequence,
    edited_at: record.editedAt,
  });
  return postRequest(record.url, { body, keepalive: document.hidden && String(body).length < MAX_KEEPALIVE_BYTES }, signal);
}

export function uploadAnswers(record, signal, { submit = false } = {}) {
  const mapAnswers = (getValue) => Object.fromEntries(Object.entries(record.answers).map(([id, answer]) => [id, getValue(answer)]));
  const body = JSON.stringify({
    revision: record.revision,
    answers: mapAnswers(({ options }) => options.map(({ key }) => key)),
    changed_at: mapAnswers(({ changedAt }) => changedAt),
    submit,
  });
  return postRequest(record.url, { body, headers: { "Content-Type": "application/json" } }, signal);
}

/** Resolves to the response's JSON fields and a `state`. Never rejects. */
async function postRequest(url, options, signal) {
  // Signing in again, in another tab, replaces the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
  try {
    const response = await fetch(url, {
      ...options,
      method: "POST",
      headers: { ...options.headers, "X-CSRFToken": token },
      redirect: "manual",
      signal: signal ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    if (response.type === "opaqueredirect") return { state: "signedOut" };
    const isJson = response.headers.get("Content-Type") === "application/json";
    if (response.status === 200 && !isJson) return { state: "offline" }; // such as a captive portal
    const fields = isJson ? await response.json() : {};
    return { revision: Number(response.headers.get("X-Draft-Revision")), ...fields, state: STATES_BY_STATUS[response.status] ?? "offline" };
  } catch (error) {
    return { state: error.name === "AbortError" ? "superseded" : "offline" };
  }
}

/**
 * Lets a save start while earlier ones wait on the server, since its arrival time is what counts.
 * A browser opens six connections to a host, so a third save aborts the second, which it includes.
 */
export class RequestPool {
  #controllers = [];

  async run(sendRequest) {
    if (this.#controllers.length === 2) this.#controllers.pop().abort();
    const controller = new AbortController();
    this.#controllers.push(controller);
    const timer = setTimeout(() => controller.abort(new DOMException("", "TimeoutError")), REQUEST_TIMEOUT_MS);
    const result = await sendRequest(controller.signal);
    clearTimeout(timer);
    this.#controllers = this.#controllers.filter((other) => other !== controller);
    return result;
  }
}

addEventListener("beforeunload", (event) => hasUnstoredRecords() && event.preventDefault());
