// Uploads answers. Each stays in the outbox, and is retried, until the server acknowledges it.
import { getServerTime, syncServerTime } from "./deadline.js";
import { deleteRecord, readRecord, RequestPool, reserveRecord, uploadAnswers, writeRecord } from "./outbox.js";

const RETRY_DELAYS_MS = [1000, 2000, 5000];

export class AnswerSaver {
  #onStateChange;
  #recordFields;
  #unsentAnswers;
  #requestPool = new RequestPool();
  #requestCount = 0;
  #failureCount = 0;
  #retryTimer;

  // `onStateChange` receives a state and, once the server has every choice, all saved answers.
  constructor(form, onStateChange) {
    const { attempt, saveUrl: url, title, serverTime } = form.dataset;
    this.#onStateChange = onStateChange;
    this.#recordFields = { key: `answers:${attempt}`, kind: "answers", url, title, revision: form.elements.revision.value, isPractice: "practice" in form.dataset };
    reserveRecord(this.#recordFields.key);
    syncServerTime(Number(serverTime));
    this.#unsentAnswers = this.#readStoredAnswers();
  }

  // By question ID: {options, changedAt}, where `options` is a list of {key, text, among}.
  // `among` is the question's number of options. Browsers have stored records with these keys.
  get unsentAnswers() {
    return { ...this.#unsentAnswers };
  }

  // A restored answer keeps its `changedAt`, so it cannot replace a later one from another device.
  setAnswer(questionId, options, changedAt = getServerTime()) {
    this.#unsentAnswers[questionId] = { options, changedAt };
    this.#storeAnswers({ ...this.#readStoredAnswers(), [questionId]: this.#unsentAnswers[questionId] });
    this.#onStateChange("saving");
  }

  discardAnswer(questionId) {
    const storedAnswers = this.#readStoredAnswers(); // another tab may have unsent answers too
    if (storedAnswers[questionId]?.changedAt <= this.#unsentAnswers[questionId].changedAt) delete storedAnswers[questionId];
    delete this.#unsentAnswers[questionId];
    this.#storeAnswers(storedAnswers);
  }

  // Sends every unsent answer at once: waiting for an earlier request could miss the deadline.
  async flush({ submit = false } = {}) {
    clearTimeout(this.#retryTimer);
    const requestNumber = ++this.#requestCount;
    const record = { ...this.#recordFields, answers: this.unsentAnswers };
    const result = await (submit ? uploadAnswers(record, null, { submit }) : this.#requestPool.run((signal) => uploadAnswers(record, signal)));
    if (result.state === "saved") this.#acknowledge(record.answers, result);
    if (requestNumber === this.#requestCount) this.#handleLatestResult(result);
    return result.state;
  }

  #acknowledge(sentAnswers, result) {
    syncServerTime(result.server_time);
    this.#failureCount = 0;
    for (const [questionId, answer] of Object.entries(sentAnswers)) {
      if (this.#unsentAnswers[questionId] !== answer) continue;
      this.discardAnswer(questionId);
      const savedKeys = result.answers[questionId] ?? [];
      const isSaved = savedKeys.length === answer.options.length && answer.options.every(({ key }) => savedKeys.includes(key));
      if (!isSaved) document.dispatchEvent(new CustomEvent("answer-superseded", { detail: { questionId, ...answer } }));
    }
  }

  #handleLatestResult({ state, answers, is_closed: isClosed }) {
    if (state === "late") this.#storeAnswers(this.#readStoredAnswers(), "late");
    if (state === "late" || isClosed) return this.#onStateChange("finished");
    if (state === "saved") return this.#onStateChange(state, answers);
    this.#onStateChange(state);
    if (state !== "conflict") this.#retryTimer = setTimeout(() => this.flush(), RETRY_DELAYS_MS[this.#failureCount++] ?? RETRY_DELAYS_MS.at(-1));
  }

  #readStoredAnswers() {
    return { ...readRecord(this.#recordFields.key)?.answers };
  }

  #storeAnswers(answers, status = "unsent") {
    if (Object.keys(answers).length) writeRecord({ ...this.#recordFields, answers, status, editedAt: getServerTime() });
    else deleteRecord(this.#recordFields.key);
  }
}
