// The Files tab of the problem editor. Changes stay in the browser until Save, which applies all of them or none.
import { refresh } from "./auto-refresh.js";
import { attachEditor } from "./code-editor.js";
import { Workspace } from "./file-workspace.js";

const MAX_UPLOADS = 100;
const MAX_TEXT_BYTES = 2 * 2 ** 20;
const MAX_EXPANDED_FILES = 40; // a directory with more files starts collapsed
const PATTERNS_BY_MODE = {
  c_cpp: /\.(c|cc|cpp|cxx|h|hpp)$/i, python: /\.py$/i, yaml: /\.ya?ml$/i, json: /\.jsonl?$/i, java: /\.java$/i,
  rust: /\.rs$/i, golang: /\.go$/i, javascript: /\.js$/i, markdown: /\.md$/i,
};
const getElement = (id) => document.getElementById(id);
const formatMessage = (message, values) => interpolate(message, values, true);
const form = getElement("file-editor");
const workspace = new Workspace(JSON.parse(getElement("stored-files").textContent));
const editor = attachEditor(getElement("file-text"));
const collator = new Intl.Collator(undefined, { numeric: true });
const isExpandedByGroup = new Map();
let currentFile;

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Returns the directory with its trailing slash, or "" at the root. */
const getDirectory = (name) => name.slice(0, name.lastIndexOf("/") + 1);
/** The tree groups files by directory. Test data at the root has a group of its own. */
const getGroup = ({ name, isTestData }) => getDirectory(name) || (isTestData ? gettext("Tests") : "");
const buildFileUrl = (baseUrl, name) => `${baseUrl}?${new URLSearchParams({ name })}`;

function renderTree() {
  const query = getElement("file-filter").value.toLowerCase();
  const files = [...workspace.files.values()].filter(({ name }) => name.toLowerCase().includes(query));
  const groups = [...Map.groupBy(files.sort((a, b) => collator.compare(a.name, b.name)), getGroup)];
  getElement("file-tree").replaceChildren(
    ...groups.sort(([a], [b]) => collator.compare(a, b)).flatMap(([group, groupFiles]) => {
      const createButtons = () => groupFiles.map((file) => createFileButton(file, group));
      if (!group) return createButtons();
      const isExpanded = Boolean(query) || (isExpandedByGroup.get(group) ?? groupFiles.length <= MAX_EXPANDED_FILES);
      const summary = createElement("summary", {}, `${group} (${groupFiles.length})`);
      summary.onclick = (event) => {
        event.preventDefault();
        isExpandedByGroup.set(group, !isExpanded);
        renderTree();
      };
      return createElement("details", { open: isExpanded }, summary, ...(isExpanded ? createButtons() : []));
    }),
  );
  const count = workspace.changedFiles.length + workspace.deletedNames.length;
  getElement("unsaved-count").textContent = count ? formatMessage(ngettext("%(count)s unsaved change", "%(count)s unsaved changes", count), { count }) : "";
}

function createFileButton(file, group) {
  const label = file.name.startsWith(group) && group.endsWith("/") ? file.name.slice(group.length) : file.name;
  const properties = { type: "button", title: file.name, ariaCurrent: file === currentFile, onclick: () => openFile(file) };
  return createElement("button", { ...properties, className: workspace.isChanged(file) ? "changed" : "" }, label);
}

/** Resolves to null if `file` is too large or is not text. */
async function readText(file) {
  if (typeof file.content === "string") return file.content;
  if (file.content) {
    const text = file.size <= MAX_TEXT_BYTES ? await file.content.text() : null;
    return /[\0\uFFFD]/.test(text) ? null : text;
  }
  const response = await fetch(buildFileUrl(form.dataset.readUrl, file.source), { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const { text, digest } = await response.json();
  workspace.baseDigests.set(file.source, digest);
  return text;
}

function createSession(file, text) {
  const session = ace.createEditSession(text);
  session.setOptions({ useWorker: false, tabSize: /\.ya?ml$/.test(file.name) ? 2 : 4 });
  session.on("change", () => {
    const wasChanged = workspace.isChanged(file);
    file.content = session.getValue();
    if (!wasChanged) renderTree();
  });
  return session;
}

function getDefaultPlaceholder() {
  return workspace.files.size ? gettext("Select a file.") : gettext("There are no files yet. Upload tests, such as 1.in and 1.out, and save.");
}

/** Displays `file` in the editor, or `placeholder` if `file` is undefined. */
async function openFile(file, placeholder = getDefaultPlaceholder()) {
  currentFile = file;
  if (file) {
    isExpandedByGroup.set(getGroup(file), true);
    history.replaceState(null, "", `#${encodeURIComponent(file.name)}`);
    placeholder = formatMessage(gettext("This file (%(size)s bytes) is too large to edit here, or is not text."), { size: file.size.toLocaleString() });
    try {
      const text = file.session ? null : await readText(file);
      if (text !== null) file.session ??= createSession(file, text);
    } catch {
      placeholder = gettext("This file could not be loaded. Someone may have deleted it, or you may be signed out.");
    }
    if (currentFile !== file) return; // another file was opened during the request
    getElement("file-name").textContent = file.name;
    Object.assign(getElement("download-file"), { hidden: !file.source, href: buildFileUrl(form.dataset.downloadUrl, file.source) });
  }
  getElement("file-toolbar").hidden = !file;
  Object.assign(getElement("file-placeholder"), { hidden: Boolean(file?.session), textContent: placeholder });
  editor.container.hidden = !file?.session;
  if (file?.session) {
    const mode = Object.keys(PATTERNS_BY_MODE).find((name) => PATTERNS_BY_MODE[name].test(file.name)) ?? "text";
    file.session.setMode(`ace/mode/${mode}`);
    editor.setSession(file.session);
  }
  renderTree();
}

/** `state` is "running", "passed" or "failed". */
function showBanner(state, heading, lines = [], ...extraChildren) {
  const list = createElement("ul", {}, ...lines.map((line) => createElement("li", {}, line)));
  const banner = createElement("div", { className: `status-banner ${state}` }, createElement("b", {}, heading), list, ...extraChildren);
  getElement("save-result").replaceChildren(banner);
}

/** Returns an unused file name, or null. */
function promptForName(message, currentName = "") {
  const name = prompt(message, currentName)?.trim();
  if (!name || name === currentName) return null;
  if (!workspace.files.has(name)) return name;
  showBanner("failed", formatMessage(gettext("A file named %(name)s already exists."), { name }));
  return null;
}

/** `digests` has the current digest of each conflicting file, or null if it was deleted. */
function createConflictActions(digests) {
  const overwriteChanges = () => {
    for (const [name, digest] of Object.entries(digests)) {
      if (digest) workspace.baseDigests.set(name, digest);
      else workspace.baseDigests.delete(name);
    }
    form.requestSubmit();
  };
  const versionsLink = createElement("a", { href: "../versions/", target: "_blank" }, gettext("View their changes"));
  const overwriteButton = createElement("button", { type: "button", className: "button", onclick: overwriteChanges }, gettext("Overwrite their changes"));
  return createElement("p", {}, versionsLink, " ", overwriteButton);
}

async function saveChanges(event) {
  event.preventDefault();
  if (workspace.changedFiles.filter(({ content }) => content !== undefined).length > MAX_UPLOADS) {
    const message = gettext("At most %(limit)s files can be saved at once. To add more, upload a zip on the “Statement and settings” tab.");
    return showBanner("failed", formatMessage(message, { limit: MAX_UPLOADS }));
  }
  const body = new FormData(form);
  workspace.appendChanges(body);
  showBanner("running", gettext("Saving…"));
  form.inert = true;
  const result = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" }, redirect: "error" })
    .then((response) => response.json())
    .then((json) => (json.error ? { errors: [json.error] } : json))
    .catch(() => ({ errors: [gettext("The server could not be reached, or you are signed out. Your changes are still here.")] }));
  form.inert = false;
  editor.focus();
  if (result.errors) {
    return showBanner("failed", gettext("Nothing was saved."), result.errors, result.digests ? createConflictActions(result.digests) : "");
  }
  workspace.reset(result.files);
  await Promise.allSettled([openFile(workspace.files.get(currentFile?.name)), refresh("verification-status")]);
  showBanner("passed", formatMessage(gettext("Saved as version %(version)s."), result), result.warnings);
}

/** Adds the dialog's checker or interactor as settings/<role>.<convention>.<extension>, replacing any with that role. */
function addJuryOverride({ target: dialog }) {
  if (dialog.returnValue !== "add") return;
  const { kind, source } = dialog.querySelector("form").elements;
  const [file] = source.files;
  const [role] = kind.value.split(".");
  const extension = file?.name.match(/\.[^.]+$/)?.[0].toLowerCase() ?? (kind.value.endsWith("python") ? ".py" : ".cpp");
  for (const name of workspace.files.keys()) {
    if (name.startsWith(`settings/${role}.`)) workspace.files.delete(name);
  }
  openFile(workspace.setFile(`settings/${kind.value}${extension}`, file ?? ""));
  dialog.returnValue = source.value = "";
}

form.addEventListener("submit", saveChanges);
getElement("file-filter").addEventListener("input", renderTree);
getElement("file-filter").addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
getElement("new-file").addEventListener("click", async () => {
  const name = promptForName(gettext("Path of the new file, such as tests/1.in:"));
  if (name) await openFile(workspace.setFile(name, ""));
  editor.focus();
});
getElement("upload-files").addEventListener("click", () => getElement("upload-input").click());
getElement("upload-input").addEventListener("change", ({ target }) => {
  const directory = getDirectory(currentFile?.name ?? "");
  const addedFiles = [...target.files].map((file) => workspace.setFile(directory + file.name, file));
  target.value = "";
  if (addedFiles.length) openFile(addedFiles[0]);
});
getElement("rename-file").addEventListener("click", () => {
  const name = promptForName(gettext("New name:"), currentFile.name);
  if (name) workspace.renameFile(currentFile, name);
  openFile(currentFile);
});
getElement("delete-file").addEventListener("click", () => {
  workspace.files.delete(currentFile.name);
  openFile(undefined, formatMessage(gettext("%(name)s will be deleted when you save."), currentFile));
});
getElement("open-jury-dialog")?.addEventListener("click", () => getElement("jury-dialog").showModal());
getElement("jury-dialog")?.addEventListener("close", addJuryOverride);
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
  event.preventDefault();
  if (!form.inert) form.requestSubmit();
});
addEventListener("beforeunload", (event) => getElement("unsaved-count").textContent && event.preventDefault());

const initialNames = [decodeURIComponent(location.hash.slice(1)), "init.yml", "evaluate.py"];
openFile(initialNames.map((name) => workspace.files.get(name)).find(Boolean));
