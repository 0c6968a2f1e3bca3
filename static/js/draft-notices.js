// Tells the student which code the server has, and offers to restore code that lost a conflict.
import { hasUnstoredRecords } from "./outbox.js";
import { locale } from "./site.js";

const timeFormat = new Intl.DateTimeFormat(locale, { timeStyle: "medium" });
const FAILURE_MESSAGES = {
  offline: gettext("Not saved: the server cannot be reached."),
  signedOut: gettext("Not saved: you are signed out. Sign in again in another tab."),
  unavailable: gettext("Not saved: this problem is not available to you now."),
  invalid: gettext("Not saved:"),
};

function describeSavedCode(savedAt) {
  if (!savedAt) return gettext("The server has no saved draft of this code.");
  return interpolate(gettext("The server has confirmed your code as of %(time)s."), { time: timeFormat.format(1000 * savedAt) }, true);
}

function describeWarning(state, ...sentences) {
  if (hasUnstoredRecords()) sentences.push(gettext("This browser's storage is full, so keep this page open."));
  return { state, text: sentences.filter(Boolean).join(" "), isWarning: true };
}

export function describeDraft({ edit, failure, savedAt, isOver, autoSubmitNote }) {
  const timeOver = gettext("Your time is over.");
  if (!edit && isOver) return { state: "received", text: `${timeOver} ${gettext("The server received all your changes in time.")}` };
  if (!edit) return { state: "saved", text: savedAt ? `${gettext("Saved.")} ${autoSubmitNote}` : autoSubmitNote };
  const savedCode = describeSavedCode(savedAt);
  const failureText = failure && `${FAILURE_MESSAGES[failure.state]} ${failure.error ?? ""}`.trim();
  if (edit.status === "late") {
    return describeWarning("late", timeOver, savedCode, gettext("Your later changes arrived after the deadline. They count only if your teacher accepts them."));
  }
  if (isOver) {
    return describeWarning("unsent", timeOver, failureText, savedCode, gettext("Your later changes are kept in this browser. If they did not arrive in time, they are uploaded as late work for your teacher to review."));
  }
  if (failure) return describeWarning("unsent", failureText, savedCode, gettext("Your later changes are kept in this browser and will be sent again."));
  return { state: "saving", text: `${gettext("Saving…")} ${autoSubmitNote}` };
}

export function showConflict({ code, editedAt }, { onRestore, onDismiss }) {
  const notice = document.getElementById("draft-conflict").content.firstElementChild.cloneNode(true);
  notice.querySelector("pre").textContent = code;
  notice.querySelector("[data-edited-at]").textContent = timeFormat.format(1000 * editedAt);
  notice.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-restore], [data-dismiss]")) return;
    if (target.matches("[data-restore]")) onRestore();
    onDismiss();
    notice.remove();
  });
  document.getElementById("draft").before(notice);
}
