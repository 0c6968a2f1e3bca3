"""The shell commands that compile C and C++, using precompiled headers and static linking."""

import platform

from judging.sandbox import SHARED_DIR

# Stack probes touch a huge local array page by page, so that it gets MLE instead of RE.
FLAGS = "-O2 -pipe -DONLINE_JUDGE -fstack-clash-protection"
if platform.machine() == "x86_64":
    # Otherwise global arrays over 2 GB fail to link, and get CE instead of MLE.
    FLAGS += f" -mcmodel=medium -mlarge-data-threshold={64 << 20}"
# GCC 14 turned six warnings about textbook C into errors, and -fpermissive reverts them all.
# Older versions warn that the option is not for C.
PERMISSIVE = "$(case $(gcc -dumpversion) in (1[4-9]*|[2-9][0-9]*) echo -fpermissive;; esac)"
GCC = f"gcc -std=gnu17 {FLAGS}"
C = f"{GCC} {PERMISSIVE}"
CPP = f"g++ -std=gnu++20 {FLAGS}"

# Even when precompiled, these headers leave templates that GCC instantiates in every compile, which
# takes most of its time. So a source is first tried without them, and if that fails, with them.
# The clocks of std::chrono stay available through <mutex>.
RARELY_USED_HEADERS = (
    "barrier|chrono|codecvt|condition_variable|execution|filesystem|format|future|latch"
    "|memory_resource|regex|semaphore|shared_mutex|stop_token|syncstream|thread|valarray"
)
SYSTEM_HEADER = f"$(echo '#include <bits/stdc++.h>' | {CPP} -xc++ -M - | grep -o '[^ ]*/stdc++.h')"
REDUCED_HEADER = f"grep -vE '<({RARELY_USED_HEADERS})>' {SYSTEM_HEADER}"
PRECOMPILE = f">all.h && {CPP} all.h -o all.gch && cat all.gch"
# GCC uses a precompiled header only if the result is the same, and otherwise parses the text.
PRECOMPILED_HEADERS = {
    "lean/bits/stdc++.h": REDUCED_HEADER,
    "lean/bits/stdc++.h.gch": f"{REDUCED_HEADER} {PRECOMPILE}",
    "full/bits/stdc++.h": f"cat {SYSTEM_HEADER}",  # for a second #include, which reads the text
    "full/bits/stdc++.h.gch": f"cat {SYSTEM_HEADER} {PRECOMPILE}",
}

# Static glibc 2.41 refers to this function only weakly from wide streams, which then call NULL.
STATIC_FLAGS = "-static -fuse-ld=mold -Wl,-u,_IO_wfile_doallocate"

# A main that returns no value leaves an arbitrary exit code. It is renamed, and called by this one.
MAIN_WRAPPER = (
    "void void_main(int, char **, char **);"
    " int main(int argc, char **argv, char **envp) { void_main(argc, argv, envp); return 0; }"
)
COMPILE_MAIN_WRAPPER = f"echo '{MAIN_WRAPPER}' | gcc -xc -O2 -c - -o wrapper.o"
# Succeeds if the C compiler's log reports a main that is not an int, or that has a bare `return`.
HAS_VOID_MAIN = (
    r"{ grep 'warning: return type of .*Wmain' log ||"
    r" sed -n '/: In function \W*main\W*:$/,/: In function /p' log"
    r" | grep 'warning: .*return.* with no value'; } >/dev/null"
)

# C++ that fails with the lean header is compiled again. Each entry is a shell condition on the
# first attempt, and the options that it adds to the second.
NO_SYSTEM_HEADER = '! grep -qF c++.h "$SOURCE"'
RETRY_OPTIONS = {
    # GCC 13 and 14 cannot inline their own allocator after `#pragma GCC target`.
    "grep -q 'target specific option mismatch' log": "-include bits/allocator.h",
    # Whether other standard headers include these three depends on GCC's version.
    f"{NO_SYSTEM_HEADER} && grep -qiE 'error: .*int\\w*_(t|max|min|c)' log": "-include cstdint",
    f"{NO_SYSTEM_HEADER} && grep -qE 'error: .*(tuple|tie)' log": "-include tuple",
    f"{NO_SYSTEM_HEADER} && grep -qF '<functional>' \"$SOURCE\"": "-include algorithm",
    # For `void main`: the macro renames main, and gives the original `void` to an unused
    # declaration.
    "grep -q '::main.* must return' log && grep -qzE 'void\\s+main\\b' \"$SOURCE\""
    f" && {COMPILE_MAIN_WRAPPER}": (
        """'-Dmain(...)=unused_declaration(); extern "C" void void_main(__VA_ARGS__)'"""
    ),
}
PRINT_LOG = "{ test ! -s log || cat log; }"


def build_link_command(driver: str, objects: str = "*.o") -> str:
    """Link statically, for faster startup. Link dynamically for huge arrays, or without mold."""
    command = f"{driver} -s {objects} -o main -lm"
    return f"{{ {command} {STATIC_FLAGS} 2>/dev/null || {command}; }}"


def _build_cpp_compile_command(header_set: str) -> str:
    return f'{CPP} -I{SHARED_DIR}/{header_set} -c "$SOURCE" -o main.o'


C_TO_OBJECT = f'{C} -c "$SOURCE" -o main.o'
CPP_TO_OBJECT = (
    f"if {_build_cpp_compile_command('lean')} 2>log; then {PRINT_LOG}; else "
    + "".join(f'{test} && set -- "$@" {options}; ' for test, options in RETRY_OPTIONS.items())
    + f'{_build_cpp_compile_command("full")} "$@"; fi'
)
COMPILE_C = (
    f"{C_TO_OBJECT} -Wmain 2>log; status=$?; {PRINT_LOG}; test $status = 0 || exit $status;"
    f" if test -s log && {HAS_VOID_MAIN};"
    f" then {C_TO_OBJECT} -w -Dmain=void_main && {COMPILE_MAIN_WRAPPER}; fi"
    f" && {build_link_command(GCC)}"
)
COMPILE_CPP = f"{CPP_TO_OBJECT} && {build_link_command(CPP)}"
# By language key.
DRIVERS = {"c": C, "cpp": CPP}
COMPILE_TO_OBJECT = {"c": C_TO_OBJECT, "cpp": CPP_TO_OBJECT}
