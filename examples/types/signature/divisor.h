long long common_divisor(long long a, long long b);
