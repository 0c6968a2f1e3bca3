/* Lets a Themis checker open a test's files in any letter case, as on Windows. The linker's --wrap
 * option redirects its calls here, and each of the files has a link whose name is in lower case. */
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *resolve_path(const char *path) {
    static _Thread_local char lower_path[PATH_MAX];
    if (!path || strlen(path) >= PATH_MAX || access(path, F_OK) == 0) return path;
    for (size_t index = 0; (lower_path[index] = tolower((unsigned char)path[index])); index++) {}
    return access(lower_path, F_OK) == 0 ? lower_path : path;
}

#define WRAP(type, name, parameters, ...) \
    type __real_##name parameters;        \
    type __wrap_##name parameters { return __real_##name(resolve_path(path), __VA_ARGS__); }

WRAP(FILE *, fopen, (const char *path, const char *mode), mode)
WRAP(FILE *, fopen64, (const char *path, const char *mode), mode)
WRAP(FILE *, freopen, (const char *path, const char *mode, FILE *stream), mode, stream)
WRAP(FILE *, freopen64, (const char *path, const char *mode, FILE *stream), mode, stream)
WRAP(int, open, (const char *path, int flags, int mode), flags, mode)
WRAP(int, open64, (const char *path, int flags, int mode), flags, mode)
