// A live preview and image uploads for the admin's Markdown fields.
const PREVIEW_DELAY_MS = 200;

/**
 * Posts `buildBody()` to `url`, and displays the returned HTML in `target` after passing it through `transformHtml`.
 * Returns a debounced function to call after each change.
 */
export function attachPreview(url, buildBody, target, transformHtml = (html) => html) {
  let timer, abortController;
  async function loadPreview() {
    abortController?.abort();
    abortController = new AbortController();
    try {
      const response = await fetch(url, { method: "POST", body: buildBody(), signal: abortController.signal, redirect: "error" });
      if (!response.ok) throw new Error(response.statusText);
      target.innerHTML = transformHtml(await response.text());
    } catch (error) {
      if (error.name !== "AbortError") target.textContent = gettext("The preview could not be loaded.");
    }
  }
  loadPreview();
  return () => {
    clearTimeout(timer);
    timer = setTimeout(loadPreview, PREVIEW_DELAY_MS);
  };
}

/**
 * Inserts a Markdown image into `getTextarea()` for each image that is pasted into `pasteTarget` or selected in `fileInput`.
 * The image is posted to `url`, unless `storeImage(file)` is given. That resolves to `{ url }` or `{ error }`.
 */
export function attachImageUpload({ url, pasteTarget, fileInput, statusElement, getTextarea, storeImage = postImage }) {
  async function insertImage(file) {
    statusElement.textContent = gettext("Uploading…");
    const result = await storeImage(file, url, getTextarea().form).catch(() => ({ error: gettext("The image could not be uploaded.") }));
    statusElement.textContent = result.error ?? gettext("Describe the image between the square brackets.");
    if (result.error) return;
    const textarea = getTextarea();
    const altText = gettext("Image");
    const altStart = textarea.selectionStart + "![".length;
    textarea.setRangeText(`![${altText}](${result.url})`);
    textarea.focus();
    textarea.setSelectionRange(altStart, altStart + altText.length);
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }
  pasteTarget.addEventListener("paste", ({ clipboardData }) => {
    // Word and Excel add an image of the copied text to the clipboard.
    if (clipboardData.files.length && !clipboardData.getData("text")) insertImage(clipboardData.files[0]);
  });
  fileInput.addEventListener("change", () => {
    if (fileInput.files.length) insertImage(fileInput.files[0]);
    fileInput.value = "";
  });
}

async function postImage(file, url, form) {
  const body = new FormData();
  body.append("file", file);
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  const response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } });
  return response.json();
}
