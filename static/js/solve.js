// The problem page: the code editor, its local drafts, and the Test run and Submit buttons.
import { DraftSaver } from "./draft.js";
import { attachEditor } from "./code-editor.js";
import { showError, showMessage, showResult } from "./result-panel.js";
import { SubmissionRetrier } from "./submission-retry.js";

const form = document.getElementById("solution");
const actionButtons = form?.querySelectorAll("button[name=action]");
const readConfig = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
const draftConfig = readConfig("draft-config"); // in an exam
const retryConfig = readConfig("retry-config"); // in homework or a contest
const submissionRetrier = retryConfig && new SubmissionRetrier(retryConfig);
let draftSaver;

/** Restores the draft and saves every change. Keys include the user, because lab computers are shared. */
function setUpLocalDraft(editor) {
  const { code, language, input } = form.elements;
  const draftKey = `draft:${form.dataset.user}:${form.dataset.problem}`;
  const languageKey = `language:${form.dataset.user}`;
  const draft = JSON.parse(localStorage.getItem(draftKey));
  const localText = draftConfig ? null : draft; // an exam's code has revisions, and `DraftSaver` restores it
  const isPreselected = code.value || "hasDefault" in language.dataset;
  const initialLanguage = localText?.language ?? (isPreselected ? null : localStorage.getItem(languageKey));
  if ([...language.options].some((option) => option.value === initialLanguage)) language.value = initialLanguage;
  if (localText) editor.session.setValue(localText.code);
  if (draft && input) input.value = draft.input;
  const saveDraft = () => {
    const text = draftConfig ? {} : { code: code.value, language: language.value };
    localStorage.setItem(languageKey, language.value);
    localStorage.setItem(draftKey, JSON.stringify({ ...text, input: input?.value }));
  };
  if (!draftConfig) editor.on("change", saveDraft);
  form.addEventListener("input", saveDraft);
}

async function submitForm(event) {
  event.preventDefault();
  if (event.submitter.ariaDisabled === "true") return;
  const { file } = form.elements;
  if (file?.files[0].size > file?.dataset.maxMb * 2 ** 20) {
    const text = gettext("The zip file is larger than this problem's limit of %(size)s MB.");
    return showError(interpolate(text, { size: file.dataset.maxMb }, true));
  }
  const isSubmission = event.submitter.value === "submit";
  const queueRetry = isSubmission && submissionRetrier?.prepareRetry(form.elements);
  const handleFailure = () => {
    if (isSubmission) draftSaver?.queueText();
    if (queueRetry) queueRetry();
  };
  if (file) showMessage(gettext("Uploading"), "hint busy");
  actionButtons.forEach((button) => (button.ariaDisabled = "true"));
  try {
    const response = await fetch(form.getAttribute("action"), {
      method: "POST",
      body: new FormData(form, event.submitter),
      headers: { "X-Panel": "1" },
    });
    if (response.status >= 500) handleFailure();
    const html = await response.text();
    // A response with a title is one of the site's error pages, not a result panel.
    const page = new DOMParser().parseFromString(html, "text/html");
    if (page.title) showError(page.querySelector("main p")?.textContent ?? page.title);
    else showResult(html);
    document.getElementById("panel").scrollIntoView({ block: "nearest" });
  } catch {
    handleFailure();
    showError(gettext("The server could not be reached. Your code is saved in this browser."));
  } finally {
    actionButtons.forEach((button) => (button.ariaDisabled = "false"));
  }
}

function setUpEditor() {
  const { code, language } = form.elements;
  const editor = attachEditor(code, { placeholder: gettext("Your solution") });
  const updateEditorMode = () => editor.session.setMode(`ace/mode/${language.selectedOptions[0]?.dataset.mode ?? "text"}`);
  setUpLocalDraft(editor);
  updateEditorMode();
  language.addEventListener("change", updateEditorMode);
  if (draftConfig) draftSaver = new DraftSaver(editor, form, draftConfig);
  form.querySelector("[data-template]")?.addEventListener("click", ({ target }) => {
    editor.setValue(target.dataset.template, -1);
    editor.focus();
  });
}

if (form) {
  if (form.elements.code) setUpEditor();
  form.addEventListener("submit", submitForm);
  form.addEventListener("keydown", (event) => {
    const action = (event.ctrlKey || event.metaKey) && { "'": "run", Enter: "submit" }[event.key];
    if (!action) return;
    event.preventDefault();
    const button = form.querySelector(`button[value=${action}]`);
    if (button) form.requestSubmit(button);
  });
}
