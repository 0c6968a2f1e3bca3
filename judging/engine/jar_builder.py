"""Packs `classes/` into `main.jar`, whose manifest names the class to run.

It runs in the sandbox (Python 3.9 or newer), with the source file's path as its argument.
"""

from __future__ import annotations

import io
import sys
import zipfile
from pathlib import Path

# The class file format is chapter 4 of the Java Virtual Machine Specification.
UTF8_TAG, WIDE_TAGS = 1, (5, 6)
CONSTANT_BYTES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # by tag; the others have 4
PUBLIC_STATIC, PRIVATE = 0x9, 0x2
MAIN_DESCRIPTOR = b"([Ljava/lang/String;)V"
JAVA_25 = 69  # the class file version from which main need not be public, static or take arguments
MANIFEST_LINE_CHARS = 17  # a line has at most 72 bytes, and a character at most 4
NO_MAIN_METHOD = "error: no class declares `public static void main(String[] args)`."


class ClassReader(io.BytesIO):
    def read_int(self, size: int = 2) -> int:
        return int.from_bytes(self.read(size), "big")

    def read_constants(self) -> list[bytes]:
        count, constants = self.read_int(), [b""]
        while len(constants) < count:
            tag = self.read_int(1)
            value = self.read(self.read_int() if tag == UTF8_TAG else CONSTANT_BYTES.get(tag, 4))
            constants += [value] * (2 if tag in WIDE_TAGS else 1)
        return constants

    def read_members(self, constants: list[bytes]) -> list[tuple[int, bytes, bytes]]:
        """Return the access flags, name and descriptor of each field, or of each method."""
        members = []
        for _ in range(self.read_int()):
            flags, name_index, descriptor_index = (self.read_int() for _ in range(3))
            members.append((flags, constants[name_index], constants[descriptor_index]))
            for _ in range(self.read_int()):  # attributes
                self.read_int()
                self.read(self.read_int(4))
        return members


def has_main_method(class_file: bytes) -> bool:
    reader = ClassReader(class_file[6:])
    version, constants = reader.read_int(), reader.read_constants()
    reader.read(6)  # access flags, class and superclass
    reader.read(2 * reader.read_int())  # interfaces
    reader.read_members(constants)  # fields
    return any(
        descriptor in (MAIN_DESCRIPTOR, b"()V") and not flags & PRIVATE
        if version >= JAVA_25
        else descriptor == MAIN_DESCRIPTOR and flags & PUBLIC_STATIC == PUBLIC_STATIC
        for flags, name, descriptor in reader.read_members(constants)
        if name == b"main"
    )


def build_manifest(main_class: str) -> str:
    starts = range(0, len(main_class), MANIFEST_LINE_CHARS)
    lines = (main_class[start : start + MANIFEST_LINE_CHARS] for start in starts)
    return "Main-Class: \n " + "\n ".join(lines) + "\n"


def build_jar(source_stem: str) -> None:
    root = Path("classes")
    classes = {path.relative_to(root): path.read_bytes() for path in root.rglob("*.class")}
    main_classes = [path for path, content in classes.items() if has_main_method(content)]
    if not main_classes:
        sys.exit(NO_MAIN_METHOD)
    main_path = min(
        sorted(main_classes), key=lambda path: (path.stem != source_stem, path.stem != "Main")
    )
    with zipfile.ZipFile("main.jar", "w") as jar:
        main_class = ".".join(main_path.with_suffix("").parts)
        jar.writestr("META-INF/MANIFEST.MF", build_manifest(main_class))
        for path, content in classes.items():
            jar.writestr(str(path), content)


if __name__ == "__main__":
    build_jar(Path(sys.argv[1]).stem)
