// A paper's admin tabs: question order, the question editor and the results grid.
import { attachImageUpload, attachPreview } from "./markdown-editor.js";

const getElement = (id) => document.getElementById(id);

function enableReordering(list) {
  const rows = list.children;
  const orderForm = getElement("order-form");
  let draggedRow;

  function updateOrder() {
    [...rows].forEach((row, index) => (row.querySelector("input").value = index + 1));
    orderForm.elements.order.value = [...rows].map((row) => row.dataset.id).join(" ");
    orderForm.hidden = false;
  }

  function moveRow(control, index) {
    const row = control.closest("li");
    const otherRows = [...rows].filter((other) => other !== row);
    if (Number.isInteger(index)) list.insertBefore(row, otherRows[Math.max(0, index)] ?? null);
    updateOrder();
    control.focus();
  }

  list.addEventListener("click", ({ target }) => {
    if (!target.dataset.move) return;
    moveRow(target, [...rows].indexOf(target.closest("li")) + Number(target.dataset.move));
  });
  // Deferred, because moving a focused input fires its change event again.
  list.addEventListener("change", ({ target }) => setTimeout(() => moveRow(target, parseInt(target.value) - 1)));
  list.addEventListener("dragstart", ({ target }) => {
    draggedRow = target.closest?.("li");
    draggedRow?.classList.add("dragging");
  });
  list.addEventListener("dragover", (event) => {
    const row = event.target.closest("li");
    event.preventDefault();
    if (!draggedRow || !row || row === draggedRow) return;
    const isBelow = draggedRow.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING;
    row[isBelow ? "after" : "before"](draggedRow);
  });
  list.addEventListener("drop", (event) => event.preventDefault());
  list.addEventListener("dragend", () => {
    draggedRow?.classList.remove("dragging");
    draggedRow = null;
    updateOrder();
  });
}

function enableEditor(form) {
  let activeTextarea = form.elements.prompt; // receives an uploaded image
  const updatePreview = attachPreview(form.dataset.previewUrl, () => new FormData(form), getElement("preview"));

  function showFieldsForType() {
    const isTrueFalse = form.elements.type.value === "judge";
    getElement("options").hidden = isTrueFalse;
    getElement("boolean-answer").hidden = !isTrueFalse;
  }

  form.addEventListener("input", ({ target }) => {
    if (form.elements.type.value === "single" && target.name.startsWith("correct_")) {
      for (const checkbox of form.querySelectorAll("[name^=correct_]")) checkbox.checked &&= checkbox === target;
    }
    showFieldsForType();
    updatePreview();
  });
  form.addEventListener("focusin", ({ target }) => {
    if (target.matches("[data-markdown]")) activeTextarea = target;
  });
  attachImageUpload({
    url: form.dataset.uploadUrl,
    pasteTarget: form,
    fileInput: getElement("image-file"),
    statusElement: getElement("image-status"),
    getTextarea: () => activeTextarea,
  });
  getElement("upload-image").addEventListener("click", () => getElement("image-file").click());
  getElement("add-option").addEventListener("click", ({ target }) => {
    const row = form.querySelector(".option-row[hidden]");
    row?.removeAttribute("hidden");
    row?.querySelector("textarea").focus();
    target.hidden = !form.querySelector(".option-row[hidden]");
  });
  showFieldsForType();
}

function openClickedAnswer({ target, currentTarget: table }) {
  const cell = target.closest("td");
  const questionId = cell && table.tHead.rows[0].cells[cell.cellIndex].dataset.question;
  if (questionId) location.assign(`${cell.parentElement.querySelector("a").href}#q-${questionId}`);
}

if (getElement("question-list")) enableReordering(getElement("question-list"));
if (getElement("question-form")) enableEditor(getElement("question-form"));
getElement("results-grid")?.addEventListener("click", openClickedAnswer);
// A regrade preview is valid only for the answer key that it was computed from.
getElement("answer-key-fields")?.addEventListener("input", () => getElement("regrade-preview")?.remove());
document.addEventListener("submit", (event) => {
  const message = event.target.dataset.confirm;
  if (message && !confirm(message)) event.preventDefault();
});
