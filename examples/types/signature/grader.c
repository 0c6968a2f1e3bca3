#include <stdio.h>

#include "divisor.h"

int main(void) {
    long long a, b;
    scanf("%lld %lld", &a, &b);
    printf("%lld\n", common_divisor(a, b));
}
