#include <stdio.h>

/* CMS convention: the arguments are input, answer and output. Prints the score fraction. */
int main(int argc, char *argv[]) {
    FILE *answer = fopen(argv[2], "r"), *output = fopen(argv[3], "r");
    int expected, actual, all = 0, right = 0;
    for (; fscanf(answer, "%d", &expected) == 1; all++)
        right += fscanf(output, "%d", &actual) == 1 && actual == expected;
    printf("%f\n", (double)right / all);
    fputs(right == all ? "translate:success" : right ? "translate:partial" : "translate:wrong", stderr);
}
