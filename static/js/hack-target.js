import { attachEditor } from "./code-editor.js";

const textarea = document.querySelector("textarea.code");
attachEditor(textarea, { mode: `ace/mode/${textarea.dataset.mode}`, maxLines: 40, highlightActiveLine: false });
