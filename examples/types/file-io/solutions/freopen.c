#include <stdio.h>

int main(void) {
    freopen("mean.inp", "r", stdin);
    freopen("mean.out", "w", stdout);
    double sum = 0, number, count = 0;
    for (; scanf("%lf", &number) == 1; count++)
        sum += number;
    printf("%.5f\n", sum / count);
}
