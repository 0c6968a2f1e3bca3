// The attempt form: saves each answer, updates the question navigation, and submits.
import { getRemainingMs } from "./deadline.js";
import { AnswerSaver } from "./answer-saver.js";

const STATUS_MESSAGES = {
  saving: gettext("Saving…"),
  saved: gettext("All answers saved"),
  offline: gettext("No connection. Your answers are stored in this browser and will be sent."),
  signedOut: gettext("You are signed out. Sign in again in another tab; your answers are stored in this browser."),
  unavailable: gettext("This paper is no longer open to you."),
  conflict: gettext("The paper has changed. Reloading…"),
  invalid: gettext("The server rejected your latest answers. They are stored in this browser."),
  finished: gettext("This attempt is over. Reloading…"),
};
const NOT_SUBMITTED_MESSAGE = gettext("Not submitted.");
const LINK_LABELS = { answered: gettext("Question %(number)s, answered"), unanswered: gettext("Question %(number)s, unanswered") };
const form = document.getElementById("attempt-form");
const statusElement = document.getElementById("saving");
const timeOverNotice = document.getElementById("time-over");
const questionMenu = document.getElementById("question-menu");
const submitDialog = document.getElementById("submit-dialog");
const desktopLayout = matchMedia("(min-width: 50.01rem)");
const navigationLinks = document.getElementById("question-navigation").children;
const questions = new Map(
  [...form.querySelectorAll("[data-question]")].map((fieldset, index) => [
    fieldset.dataset.question,
    { inputs: [...fieldset.querySelectorAll(".option > input")], link: navigationLinks[index], number: index + 1 },
  ]),
);

let hasFailedToSubmit = false;

const getOptionHtml = (input) => input.parentElement.querySelector(".statement").innerHTML;
const isAnswered = ({ inputs }) => inputs.some((input) => input.checked);
const countAnswered = () => [...questions.values()].filter(isAnswered).length;

function updateProgress() {
  for (const question of questions.values()) {
    const state = isAnswered(question) ? "answered" : "unanswered";
    if (question.link.className === state) continue;
    question.link.className = state;
    question.link.ariaLabel = interpolate(LINK_LABELS[state], question, true);
  }
  const counts = { done: countAnswered(), total: questions.size };
  document.getElementById("progress").textContent = interpolate(gettext("%(done)s of %(total)s answered"), counts, true);
}

const saver = new AnswerSaver(form, (state, answers) => {
  statusElement.textContent = (hasFailedToSubmit ? `${NOT_SUBMITTED_MESSAGE} ` : "") + (STATUS_MESSAGES[state] ?? STATUS_MESSAGES.offline);
  statusElement.classList.toggle("warn", !state.startsWith("sav"));
  if (state === "conflict" || state === "finished") location.reload();
  for (const [id, { inputs }] of answers ? questions : []) {
    for (const input of inputs) input.checked = answers[id]?.includes(input.value) ?? false;
  }
  updateProgress();
});

function queueAnswer(id, changedAt) {
  const { inputs } = questions.get(id);
  const selectedInputs = inputs.filter((input) => input.checked);
  saver.setAnswer(id, selectedInputs.map((input) => ({ key: input.value, text: getOptionHtml(input), among: inputs.length })), changedAt);
}

// The paper may have been edited since, so match options by text first, then by key.
// If an option was removed, its key has been reassigned to another and must not match.
function restoreUnsentAnswers() {
  for (const [id, { options, changedAt }] of Object.entries(saver.unsentAnswers)) {
    saver.discardAnswer(id);
    const inputs = questions.get(id)?.inputs;
    if (!inputs) continue;
    for (const input of inputs) input.checked = false;
    for (const { key, text, among: oldOptionCount } of options) {
      const sameTextInputs = inputs.filter((input) => getOptionHtml(input) === text);
      const isRemoved = !sameTextInputs.length && inputs.length < oldOptionCount;
      const match = sameTextInputs.length === 1 ? sameTextInputs[0] : inputs.find((input) => input.value === key);
      if (match && !isRemoved) match.checked = true;
    }
    queueAnswer(id, changedAt);
  }
  if (Object.keys(saver.unsentAnswers).length) saver.flush();
}

function saveAnswer(id) {
  queueAnswer(id);
  saver.flush();
}

function showSupersededAnswer({ detail: { questionId, options } }) {
  const { inputs, number } = questions.get(questionId);
  const selectedInputs = inputs.filter((input) => options.some(({ key }) => key === input.value));
  const answer = selectedInputs.map((input) => input.parentElement.querySelector(".statement").textContent.trim()).join(", ") || "–";
  const text = gettext("Question %(number)s keeps the answer that you chose later in another browser or tab. This browser had: %(answer)s");
  const notice = Object.assign(document.createElement("p"), { className: "notice warning superseded-answer", role: "status" });
  notice.textContent = interpolate(text, { number, answer }, true);
  inputs[0].parentElement.before(notice);
}

// Online, the page redirects at the deadline. Offline, this lists the unacknowledged answers.
function updateTimeOverNotice() {
  const isOver = getRemainingMs() <= 0;
  const numbers = Object.keys(saver.unsentAnswers).map((id) => questions.get(id).number).sort((first, second) => first - second);
  const unsentText = gettext("Your time is over. The server has not confirmed your latest answers to these questions: %(numbers)s. They are kept in this browser. If they did not arrive in time, they are uploaded as late work for your teacher to review.");
  const text = numbers.length ? interpolate(unsentText, { numbers: numbers.join(", ") }, true) : gettext("Your time is over. The server received all your answers in time.");
  if (timeOverNotice.textContent !== text) timeOverNotice.textContent = text;
  timeOverNotice.hidden = !isOver;
  for (const fieldset of form.querySelectorAll("[data-question]")) fieldset.disabled = isOver;
}

form.addEventListener("change", ({ target }) => questions.has(target.name) && saveAnswer(target.name));
form.addEventListener("click", ({ target }) => {
  if (target.matches("[data-clear]")) {
    const id = target.closest("[data-question]").dataset.question;
    const { inputs } = questions.get(id);
    for (const input of inputs) input.checked = false;
    inputs[0].focus();
    saveAnswer(id);
  }
  if (target.matches(".question-navigation a")) questionMenu.open = desktopLayout.matches;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const unansweredCount = questions.size - countAnswered();
  const warning = ngettext("%(count)s question is unanswered. Submit anyway?", "%(count)s questions are unanswered. Submit anyway?", unansweredCount);
  document.getElementById("submit-prompt").textContent = unansweredCount
    ? interpolate(warning, { count: unansweredCount }, true)
    : gettext("Submit your answers? You cannot change them afterward.");
  submitDialog.returnValue = "";
  submitDialog.showModal();
});
submitDialog.addEventListener("close", async () => {
  if (submitDialog.returnValue !== "submit") return;
  hasFailedToSubmit = false;
  const state = await saver.flush({ submit: true });
  if (state === "saved" || state === "late") return location.reload();
  hasFailedToSubmit = true;
  statusElement.prepend(`${NOT_SUBMITTED_MESSAGE} `);
});
document.addEventListener("answer-superseded", showSupersededAnswer);

addEventListener("online", () => saver.flush());
addEventListener("focus", () => saver.flush());
addEventListener("pageshow", ({ persisted }) => persisted && saver.flush());
document.addEventListener("visibilitychange", () => document.hidden || saver.flush());
desktopLayout.addEventListener("change", () => (questionMenu.open = desktopLayout.matches));

questionMenu.open = desktopLayout.matches;
statusElement.textContent = gettext("Answers are saved automatically");
restoreUnsentAnswers();
updateProgress();
if (timeOverNotice) setInterval(updateTimeOverNotice, 250);
