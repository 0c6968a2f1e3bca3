/* Included before every C and C++ jury program. */
#include <stdint.h> /* older copies of testlib.h rely on an indirect include */
#include <stdio.h>

/* On DMOJ an interactor writes to a terminal, so many never flush. */
__attribute__((constructor)) static void noj_buffer_by_line(void) {
    setvbuf(stdout, NULL, _IOLBF, 1 << 16);
}
