// Replaces testlib.h when a package has none. The installable header is DOMjudge's build, which
// uses the Kattis calling convention. This adapts it to testlib's own arguments and exit codes.
#ifndef NOJ_TESTLIB_H
#define NOJ_TESTLIB_H

#ifdef NOJ_KATTIS
#include "domjudge-testlib.h"
#else

#define OK_EXIT_CODE 0
#define WA_EXIT_CODE 1
#define PE_EXIT_CODE 2
#define DIRT_EXIT_CODE 2
#define UNEXPECTED_EOF_EXIT_CODE 2
#define NOJ_NO_EXIT_CODE -1
#if defined(THEMIS) || defined(CMS)
#define PC_BASE_EXIT_CODE 50  // otherwise _pc(0) has the exit code of _ok
#endif
#include "domjudge-testlib.h"

// From `input output answer` to `input answer`, with the output on standard input.
inline void noj_register_checker(int argc, char *argv[]) {
    if (argc < 4 || !std::freopen(argv[2], "rb", stdin))
        quit(_fail, "A checker takes an input, an output and an answer");
    std::vector<char *> rest = {argv[0], argv[1], argv[3]};
    rest.insert(rest.end(), argv + 4, argv + argc);
    registerTestlibCmd(int(rest.size()), rest.data());
}

// From `input log [answer]` to `input [answer]`, with the log opened here.
inline void noj_register_interactor(int argc, char *argv[]) {
    char *rest[] = {argv[0], argv[1], argv[argc > 3 ? 3 : 2]};
    registerInteraction(argc > 2 ? 3 : 2, rest);
    if (argc > 3)
        tout.open(argv[2], std::ios_base::out);
}

// VNOJ's testlib_themis_cms.h reports every result as a fraction on standard output, and exits
// with 0. This runs at exit, so that it covers every quit function.
inline void noj_print_fraction() {
    if (__testlib_exitCode == NOJ_NO_EXIT_CODE) return;
    double fraction = __testlib_exitCode == OK_EXIT_CODE;
    if (__testlib_exitCode == POINTS_EXIT_CODE && std::isfinite(__testlib_points))
        fraction = std::min(1.0, __testlib_points);
    std::cout.flush();
    std::printf("\n%.10f\n", fraction);
    std::fflush(NULL);
    std::_Exit(0);
}

inline void noj_register_fraction_checker(std::string input, std::string output, std::string answer) {
    char program[] = "checker";
    char *arguments[] = {program, &input[0], &output[0], &answer[0]};
    noj_register_checker(4, arguments);
#if defined(THEMIS) || defined(CMS)
    __testlib_exitCode = NOJ_NO_EXIT_CODE;
    std::atexit(noj_print_fraction);
#endif
}

// The judge also provides the current test under fixed names, so the arguments are not needed.
inline void registerTestlibThemis(std::string, std::string) {
    noj_register_fraction_checker("input", "output", "answer");
}

inline void registerTestlibCMS(int argc, char *argv[]) {
    if (argc < 4) quit(_fail, "A CMS checker takes an input, an answer and an output");
    noj_register_fraction_checker(argv[1], argv[3], argv[2]);
}

#define registerTestlibCmd noj_register_checker
#define registerInteraction noj_register_interactor

#endif
#endif
