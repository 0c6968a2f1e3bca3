#include "testlib.h"

int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    long long n = inf.readLong();
    long long a = ouf.readLong(1LL, n, "a");
    long long b = ouf.readLong(1LL, n, "b");
    if (a + b != n) quitf(_wa, "the planks add up to %lld, not %lld", a + b, n);
    quitf(_ok, "a fair cut");
}
