// Saves the code in an exam's editor on the server, which submits it when the time runs out.
//
// An edit is a series of changes that starts from a saved revision. The server accepts it only if that
// revision is still current, or if it has a lower `sequence` of the same edit.
import { getRemainingMs, getServerTime, setRemainingSeconds, syncServerTime } from "./deadline.js";
import { describeDraft, showConflict } from "./draft-notices.js";
import { createEditId, deleteRecord, listRecords, RequestPool, reserveRecord, uploadDraft, writeRecord } from "./outbox.js";

const SAVE_INTERVAL_MS = 5000;
const FINAL_PERIOD_MS = 8000; // before the deadline
const FINAL_SAVE_INTERVAL_MS = 1000;
const POLL_INTERVAL_MS = 200; // also the save interval in the last second

const isSameText = (first, second) => first.code === second.code && first.language === second.language;

export class DraftSaver {
  #editor; #fields; #config; #revision; #savedAt; #text;
  #statusElement = document.getElementById("draft");
  #requests = new RequestPool();
  #edit = null; // the outbox record, or null if the server has the editor's text
  #editInFlight = null;
  #failure = null;
  #sentAtMs = -Infinity;
  #isLoadingText = false;

  constructor(editor, form, config) {
    this.#editor = editor;
    this.#fields = form.elements;
    this.#config = config;
    this.#revision = config.revision;
    this.#savedAt = config.saved_at;
    this.#text = this.#readText();
    syncServerTime(config.server_time);
    this.#restoreEdits();
    editor.on("change", () => this.#recordChange());
    this.#fields.language.addEventListener("change", () => this.#recordChange());
    document.addEventListener("visibilitychange", () => this.#save());
    addEventListener("online", () => this.#save());
    setInterval(() => this.#saveIfDue(), POLL_INTERVAL_MS);
    this.#saveIfDue();
  }

  /** Queues the editor's text even if it has not changed, as after a failed Submit. */
  queueText() {
    this.#text = this.#readText();
    const editId = this.#edit?.editId ?? createEditId();
    const { url, title, activity_problem_id: itemId } = this.#config;
    this.#setEdit({
      key: `draft:${editId}`, kind: "draft", status: "unsent", url, title, itemId, editId, ...this.#text,
      baseRevision: this.#revision,
      sequence: (this.#edit?.sequence ?? 0) + 1,
      editedAt: getServerTime(),
    });
  }

  #readText() {
    return { code: this.#fields.code.value, language: this.#fields.language.value };
  }

  #loadText({ code, language }) {
    this.#isLoadingText = true;
    this.#editor.setValue(code, -1);
    if ([...this.#fields.language.options].some(({ value }) => value === language)) this.#fields.language.value = language;
    this.#fields.language.dispatchEvent(new Event("change"));
    this.#text = this.#readText();
    this.#isLoadingText = false;
  }

  #recordChange() {
    if (!this.#isLoadingText && !isSameText(this.#readText(), this.#text)) this.queueText();
  }

  #setEdit(record) {
    this.#edit = record;
    reserveRecord(record.key);
    writeRecord(record);
    this.#render();
  }

  #restoreEdits() {
    const { activity_problem_id: itemId, edit_id: savedEditId, sequence: savedSequence } = this.#config;
    const savedText = this.#text;
    for (const record of listRecords().filter((candidate) => candidate.itemId === itemId)) {
      const isSavedEdit = record.editId === savedEditId;
      const isCurrent = isSavedEdit || record.baseRevision === this.#revision;
      if (isSameText(record, savedText) || (isSavedEdit && record.sequence <= savedSequence)) {
        deleteRecord(record.key);
      } else if (isCurrent && !this.#edit && record.status !== "conflict") {
        this.#loadText(record);
        this.#setEdit({ ...record, status: "unsent" });
      } else {
        this.#keepStaleText(record);
      }
    }
  }

  #keepStaleText(record) {
    reserveRecord(record.key);
    writeRecord({ ...record, status: "conflict" });
    // No revision is numbered -1, so the server can only add this text to the history.
    if (record.status !== "conflict") uploadDraft({ ...record, baseRevision: -1 });
    showConflict(record, {
      onDismiss: () => deleteRecord(record.key),
      onRestore: () => {
        this.#loadText(record);
        this.queueText();
      },
    });
  }

  #saveIfDue() {
    const remainingMs = getRemainingMs();
    if (this.#edit?.status === "late" && remainingMs > 0) this.#setEdit({ ...this.#edit, status: "unsent" }); // extra time
    let intervalMs = SAVE_INTERVAL_MS;
    if (remainingMs < FINAL_PERIOD_MS) intervalMs = FINAL_SAVE_INTERVAL_MS;
    if (Math.abs(remainingMs) < FINAL_SAVE_INTERVAL_MS) intervalMs = 0;
    if (remainingMs < -FINAL_PERIOD_MS) intervalMs = SAVE_INTERVAL_MS;
    if (performance.now() - this.#sentAtMs >= intervalMs) this.#save();
    this.#render();
  }

  async #save() {
    const sent = this.#edit;
    if (sent?.status !== "unsent" || sent === this.#editInFlight) return;
    this.#editInFlight = sent;
    this.#sentAtMs = performance.now();
    const result = await this.#requests.run((signal) => uploadDraft(sent, signal));
    if (this.#editInFlight === sent) this.#editInFlight = null;
    if (sent.editId === this.#edit?.editId) this.#handleResult(sent, result);
    this.#render();
  }

  #handleResult(sent, result) {
    const isLatest = sent.sequence === this.#edit.sequence;
    if (result.state === "superseded" || result.state === "throttled") return;
    this.#failure = null;
    if (result.state === "saved") {
      this.#revision = Math.max(this.#revision, result.revision);
      this.#savedAt = Math.max(this.#savedAt, sent.editedAt);
      if (!isLatest) return this.#setEdit({ ...this.#edit, baseRevision: this.#revision });
      deleteRecord(sent.key);
      this.#edit = null;
    } else if (result.state === "late") {
      setRemainingSeconds(0);
      if (isLatest) this.#setEdit({ ...this.#edit, status: "late" });
    } else if (result.state === "conflict") {
      const isOwnLaterSave = result.edit_id === sent.editId && sent.sequence < result.sequence && result.sequence <= this.#edit.sequence;
      if (!isOwnLaterSave) this.#loadServerDraft(result, isLatest);
    } else {
      this.#failure = result;
    }
  }

  #loadServerDraft(draft, isArchived) {
    // A new ID, since another tab may be continuing the same edit.
    const editId = createEditId();
    deleteRecord(this.#edit.key);
    this.#keepStaleText({ ...this.#edit, key: `draft:${editId}`, editId, status: isArchived ? "conflict" : "unsent" });
    this.#edit = null;
    this.#revision = draft.revision;
    this.#savedAt = draft.saved_at;
    this.#loadText(draft);
    this.#editor.blur(); // keystrokes meant for the old text must not change the new one
  }

  #render() {
    const isOver = getRemainingMs() <= 0;
    const { state, text, isWarning } = describeDraft({ edit: this.#edit, failure: this.#failure, savedAt: this.#savedAt, isOver, autoSubmitNote: this.#statusElement.dataset.autoSubmitNote });
    if (this.#statusElement.textContent !== text) this.#statusElement.textContent = text;
    this.#statusElement.dataset.state = state;
    this.#statusElement.className = isWarning ? "notice warning" : "hint";
    this.#editor.setReadOnly(isOver);
  }
}
