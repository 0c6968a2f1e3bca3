/** The file editor's working copy of a problem's files, and its changes against the stored files. */
export class Workspace {
  /** By name. A file has `name`, `size`, `source` (the stored file's name) and, if edited, `content`. */
  files = new Map();
  /** The digest of each stored file when it was read. The server uses it to detect edit conflicts. */
  baseDigests = new Map();

  constructor(storedFiles) {
    this.reset(storedFiles);
  }

  /** Replaces the working copy with `storedFiles`. A file that is still current keeps its editor session and undo history. */
  reset(storedFiles) {
    const oldFiles = this.files;
    this.files = new Map();
    for (const { name, size, digest, isTestData } of storedFiles) {
      const oldFile = oldFiles.get(name);
      const isCurrent = oldFile && (this.isChanged(oldFile) || this.baseDigests.get(name) === digest);
      this.files.set(name, Object.assign(isCurrent ? oldFile : {}, { name, size, isTestData, source: name, content: undefined }));
    }
    this.baseDigests = new Map(storedFiles.map(({ name, digest }) => [name, digest]));
  }

  /** Adds or replaces a file, and returns it. `content` is a string or a File. */
  setFile(name, content) {
    this.files.set(name, { name, size: content.size ?? 0, isTestData: this.files.get(name)?.isTestData, content });
    return this.files.get(name);
  }

  renameFile(file, name) {
    this.files.delete(file.name);
    file.name = name;
    this.files.set(name, file);
  }

  isChanged(file) {
    return file.content !== undefined || file.source !== file.name;
  }

  get changedFiles() {
    return [...this.files.values()].filter((file) => this.isChanged(file));
  }

  get deletedNames() {
    return [...this.baseDigests.keys()].filter((name) => !this.files.has(name));
  }

  /** Text is sent as a file too, since browsers convert a text field's line endings to CRLF. */
  appendChanges(formData) {
    const buildChange = (name) => ({ name, base_digest: this.baseDigests.get(name) ?? null });
    const changes = this.changedFiles.map(({ name, source, content }, index) => {
      if (content === undefined) return { ...buildChange(name), source };
      formData.append(`file-${index}`, new Blob([content]), "content");
      return { ...buildChange(name), upload: `file-${index}` };
    });
    formData.append("changes", JSON.stringify([...changes, ...this.deletedNames.map(buildChange)]));
  }
}
