#include "testlib.h"

// inf is the test's input. ouf is the submission's output, and std::cout is its input.
int main(int argc, char *argv[]) {
    registerInteraction(argc, argv);
    int secret = inf.readInt();
    for (int tries = 1; tries <= 10; tries++) {
        int guess = ouf.readInt(1, 1000, "guess");
        std::cout << (guess < secret ? "higher" : guess > secret ? "lower" : "right") << std::endl;
        if (guess == secret)
            quitf(_ok, "found in %d tries", tries);
    }
    quitf(_wa, "more than 10 tries");
}
