// Uploads the work that earlier pages left unsent, and reports which work the server does not have.
import { deleteRecord, isRecordReserved, listRecords, readRecord, uploadAnswers, uploadDraft, writeRecord } from "./outbox.js";
import { localizeTimes } from "./site.js";

const RETRY_INTERVAL_MS = 5000;
const NOTICE_DELAY_MS = 1000; // most uploads finish sooner
const RETENTION_MS = 30 * 24 * 3600 * 1000; // for records that need no upload
const MESSAGES = {
  unsent: gettext("%(title)s: the server has not received your latest changes. They are kept in this browser and will be uploaded when it can connect."),
  late: gettext("%(title)s: your latest changes arrived after the deadline. They count only if your teacher accepts them."),
  conflict: gettext("%(title)s: the changes in this browser were not used, because the server has newer code. Open the problem to compare them."),
  saved: gettext("%(title)s: the server has now received your latest changes."),
};
const notices = Object.assign(document.createElement("div"), { id: "unsent-work", role: "status" });
const noticesByKey = new Map();
const finishForm = document.getElementById("finish");
const finishConfirmation = finishForm?.dataset.confirm;
let isUploading = false;

function listUnsentRecords() {
  return listRecords().filter((record) => record.status === "unsent" && !record.isPractice && !isRecordReserved(record.key));
}

function showNotice(record, state, errorMessage = "") {
  if (!noticesByKey.has(record.key)) noticesByKey.set(record.key, notices.appendChild(document.createElement("p")));
  const notice = noticesByKey.get(record.key);
  notice.className = `notice ${state === "saved" ? "success" : "warning"}`;
  notice.dataset.state = state;
  notice.textContent = `${interpolate(MESSAGES[state], record, true)} ${errorMessage}`;
  (document.querySelector("#solution .console") ?? document.querySelector("main")).prepend(notices);
}

function updateFinishConfirmation() {
  if (!finishForm) return;
  const warning = listUnsentRecords().length ? gettext("Some of your work has not been received, and will be late if you finish now.") : "";
  finishForm.dataset.confirm = `${warning} ${finishConfirmation}`.trim();
}

/** Returns whether the server stored something. */
async function uploadRecord(record) {
  const noticeTimer = setTimeout(() => showNotice(record, "unsent"), NOTICE_DELAY_MS);
  const { state, error } = await (record.kind === "draft" ? uploadDraft : uploadAnswers)(record);
  clearTimeout(noticeTimer);
  // A paper's conflict means that it was edited; its own page maps the answers to the new version.
  const isFinal = state === "saved" || state === "late" || (state === "conflict" && record.kind === "draft");
  if (!isFinal) {
    if (state !== "throttled") showNotice(record, "unsent", state === "invalid" ? error : "");
    return false;
  }
  if (JSON.stringify(readRecord(record.key)) === JSON.stringify(record)) { // or another tab has changed it
    if (state === "saved") deleteRecord(record.key);
    else writeRecord({ ...record, status: state });
  }
  if (state !== "saved" || noticesByKey.has(record.key)) showNotice(record, state);
  return true;
}

async function refreshReceipt() {
  const response = document.getElementById("receipt") && (await fetch(location.href).catch(() => null));
  if (!response) return;
  const receipt = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("receipt");
  if (!receipt) return;
  document.getElementById("receipt").replaceWith(receipt);
  localizeTimes(receipt);
}

async function uploadRecords() {
  if (isUploading) return;
  isUploading = true;
  updateFinishConfirmation();
  const results = await Promise.all(listUnsentRecords().map(uploadRecord));
  isUploading = false;
  updateFinishConfirmation();
  if (results.includes(true)) await refreshReceipt();
}

for (const record of listRecords()) {
  const needsUpload = record.status === "unsent" && !record.isPractice;
  if (!needsUpload && Date.now() - record.storedAt > RETENTION_MS) deleteRecord(record.key);
}
addEventListener("online", uploadRecords);
setInterval(uploadRecords, RETRY_INTERVAL_MS);
uploadRecords();
