"""Builds `(language key, source)` pairs around the body of a main function."""


def build_cpp_program(body, declarations=""):
    header = "#include <bits/stdc++.h>\nusing namespace std;"
    return "cpp", f"{header}\n{declarations}\nint main() {{{body}}}"


def build_java_program(body, declarations=""):
    main = f"public static void main(String[] a) throws Exception {{ {body} }}"
    return "java", f"public class Main {{ {declarations} {main} }}"
