#include <stdio.h>

int main(void) {
    int n, depth;
    unsigned short total = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d", &depth) == 1) total += depth;
    printf("%.9f\n", (double) total / n);
}
