// Submitting one form reloads the page. This restores what was typed in the page's other forms,
// and in the submitted form too if the server rejected it.
const STORAGE_KEY = `unsaved-input:${location.pathname}`;
const IGNORED_TYPES = ["hidden", "password", "file"];

function listFields() {
  const fields = document.querySelectorAll("main form[method=post] :is(input, textarea, select)");
  return [...fields].filter((field) => !IGNORED_TYPES.includes(field.type));
}

/** Repeated forms differ in their action or their hidden inputs. */
function getFieldKey(field) {
  const hiddenInputs = field.form.querySelectorAll("[type=hidden]:not([name=csrfmiddlewaretoken])");
  return JSON.stringify([
    field.form.getAttribute("action"),
    [...hiddenInputs].map(({ name, value }) => [name, value]),
    field.name,
    isCheckable(field) ? field.value : field.placeholder,
  ]);
}

const isCheckable = (field) => field.type === "checkbox" || field.type === "radio";
const getValue = (field) => (isCheckable(field) ? field.checked : field.value);

function getDefaultValue(field) {
  if (isCheckable(field)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  return (field.querySelector("[selected]") ?? field.options[0])?.value;
}

function storeInput({ target, submitter }) {
  if (!target.closest("main")) return; // signing out must leave nothing for the next user
  const savedForm = submitter?.hasAttribute("data-preserve-input") ? null : target;
  const entries = listFields()
    .filter((field) => getValue(field) !== getDefaultValue(field))
    .map((field) => [getFieldKey(field), { value: getValue(field), isSent: field.form === savedForm }]);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(entries));
}

function restoreInput() {
  const entries = new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY)));
  sessionStorage.removeItem(STORAGE_KEY);
  if (!entries.size) return;
  const isRejected = document.querySelector(".notice.error[role=status], .messagelist .error") !== null;
  const restoredForms = new Set();
  for (const field of listFields()) {
    const entry = entries.get(getFieldKey(field));
    if (!entry || (entry.isSent && !isRejected) || entry.value === getValue(field)) continue;
    field[isCheckable(field) ? "checked" : "value"] = entry.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    restoredForms.add(field.form);
  }
  restoredForms.forEach(markUnsaved);
}

function markUnsaved(form) {
  const label = document.createElement("span");
  label.className = "tag warn";
  label.textContent = gettext("Not saved");
  form.append(label);
  form.closest("details")?.setAttribute("open", "");
}

// On the window, so that it runs after a confirmation that cancels the submission.
addEventListener("submit", (event) => event.defaultPrevented || storeInput(event));
restoreInput();
