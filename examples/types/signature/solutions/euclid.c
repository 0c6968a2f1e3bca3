long long common_divisor(long long a, long long b) {
    return b ? common_divisor(b, a % b) : a;
}
