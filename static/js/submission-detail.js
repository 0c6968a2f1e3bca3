import { attachEditor } from "./code-editor.js";
import { pollResult } from "./result-panel.js";

const textarea = document.querySelector("textarea.code");
if (textarea) {
  attachEditor(textarea, { mode: `ace/mode/${textarea.dataset.mode}`, maxLines: 60, highlightActiveLine: false });
}
pollResult();
