// Keeps a failed homework or contest submission in the outbox, which uploads it on reconnection.
import { createEditId, deleteRecord, writeRecord } from "./outbox.js";

export class SubmissionRetrier {
  #config; #key; #clockOffsetS;

  constructor(config) {
    this.#config = config;
    this.#key = `submission:${config.activity_problem_id}`;
    // Unlike performance.now(), Date.now() advances while the computer sleeps.
    this.#clockOffsetS = config.server_time - Date.now() / 1000;
    import("./outbox-uploader.js"); // it could not be loaded offline
  }

  /** Drops any queued submission, and returns a function that queues this one if it fails. */
  prepareRetry({ code, language }) {
    deleteRecord(this.#key);
    const { url, title, activity_problem_id: itemId } = this.#config;
    const record = {
      key: this.#key, kind: "draft", status: "unsent", url, title, itemId, code: code.value, language: language.value,
      editId: createEditId(), baseRevision: 0, sequence: 1, editedAt: this.#clockOffsetS + Date.now() / 1000,
    };
    return () => writeRecord(record);
  }
}
