#include <iostream>
#include <map>

int main() {
    int n;
    long long k, pairs = 0;
    std::cin >> n >> k;
    unsigned prefix = 0;  // overflows at 2^32
    std::map<unsigned, int> seen{{0, 1}};
    while (n--) {
        int entry;
        std::cin >> entry;
        prefix += entry;
        pairs += seen[prefix - k];
        ++seen[prefix];
    }
    std::cout << pairs << '\n';
}
