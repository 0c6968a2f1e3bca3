// Uses at most one coupon per road.
#include <functional>
#include <iostream>
#include <queue>
#include <tuple>
#include <vector>

int main() {
    int n, m, k;
    std::cin >> n >> m >> k;
    std::vector<std::vector<std::pair<int, int>>> roads(n + 1);
    while (m--) {
        int from, to, toll;
        std::cin >> from >> to >> toll;
        roads[from].emplace_back(to, toll);
    }

    using State = std::tuple<long long, int, int>;
    std::priority_queue<State, std::vector<State>, std::greater<>> queue;
    std::vector<std::vector<bool>> settled(n + 1, std::vector<bool>(k + 1));
    queue.emplace(0, 1, k);
    while (!queue.empty()) {
        auto [paid, town, left] = queue.top();
        queue.pop();
        if (town == n) {
            std::cout << paid << '\n';
            return 0;
        }
        if (settled[town][left]) continue;
        settled[town][left] = true;
        for (auto [to, toll] : roads[town])
            for (int used = 0; used <= left && used <= 1; ++used)
                queue.emplace(paid + (toll >> used), to, left - used);
    }
    std::cout << "-1\n";
}
