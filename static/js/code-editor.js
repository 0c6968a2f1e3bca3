import { isDark, onThemeChange } from "./site.js";

// Otherwise Ace injects inline styles, which the content security policy forbids.
ace.config.set("useStrictCSP", true);

/** Shows an Ace editor instead of `textarea`, which stays in its form and mirrors the editor's text. */
export function attachEditor(textarea, options = {}) {
  const element = document.createElement("div");
  element.className = "code";
  textarea.after(element);
  textarea.hidden = true;
  const editor = ace.edit(element, {
    value: textarea.value,
    readOnly: textarea.readOnly,
    textInputAriaLabel: textarea.ariaLabel,
    enableKeyboardAccessibility: true,
    showPrintMargin: false,
    useWorker: false,
    ...options,
  });
  editor.on("change", () => (textarea.value = editor.getValue()));
  new ResizeObserver(() => editor.resize()).observe(element);
  const updateTheme = () => editor.setTheme(`ace/theme/cloud_editor${isDark() ? "_dark" : ""}`);
  onThemeChange(updateTheme);
  updateTheme();
  return editor;
}
