#include "testlib.h"

// inf is the test's input, ouf is the submission's output, and ans is the jury's answer.
int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    long long n = inf.readLong();
    long long a = ouf.readLong(2, n, "a");
    long long b = ouf.readLong(2, n, "b");
    if (a * b != n)
        quitf(_wa, "%lld times %lld is not %lld", a, b, n);
    quitf(_ok, "the product is right");
}
