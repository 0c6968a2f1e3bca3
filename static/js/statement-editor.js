// Adds a preview and image uploads to the statement field of the problem form.
import { attachImageUpload, attachPreview } from "./markdown-editor.js";

const textarea = document.getElementById("id_statement");
const tools = document.getElementById("statement-tools");
const { previewUrl, uploadUrl } = tools.dataset;
const panes = document.createElement("div");
panes.className = "statement-panes";
textarea.replaceWith(panes);
panes.append(textarea, tools.content);

/** Data URLs by placeholder. An unsaved problem has no `uploadUrl`, so its images are posted with the form. */
const pendingImages = new Map();

async function addPendingImage(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }));
  const placeholder = `new-image-${Date.now()}`;
  const transfer = new DataTransfer();
  transfer.items.add(file);
  textarea.form.append(Object.assign(document.createElement("input"), { type: "file", name: placeholder, hidden: true, files: transfer.files }));
  pendingImages.set(placeholder, reader.result.replace(/^[^,]*/, "data:image/png;base64"));
  return { url: placeholder };
}

const insertPendingImages = (html) => html.replace(/src="(new-image-\d+)"/g, (_, placeholder) => `src="${pendingImages.get(placeholder) ?? ""}"`);
const buildBody = () => new URLSearchParams({ statement: textarea.value, csrfmiddlewaretoken: textarea.form.elements.csrfmiddlewaretoken.value });
textarea.addEventListener("input", attachPreview(previewUrl, buildBody, panes.querySelector(".preview"), insertPendingImages));

const fileInput = panes.querySelector("input");
panes.querySelector("button").addEventListener("click", () => fileInput.click());
attachImageUpload({
  url: uploadUrl,
  pasteTarget: textarea,
  fileInput,
  statusElement: panes.querySelector("[role=status]"),
  getTextarea: () => textarea,
  storeImage: uploadUrl ? undefined : addPendingImage,
});
