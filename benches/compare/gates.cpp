// Prints the gate limit: the cells a second that Conway's circuit would reach if nothing but its
// gates took time. It is the rate of independent vector XORs in registers, over the gates a cell.
#include <chrono>
#include <cstdio>

#ifdef __AVX512F__
constexpr int BYTES = 64;
constexpr double GATES = 8;
#else
constexpr int BYTES = 32;
constexpr double GATES = 18;
#endif
typedef unsigned long Vector __attribute__((vector_size(BYTES)));

int main() {
    constexpr long ROUNDS = 20000000, CHAINS = 12;
    Vector chains[CHAINS] = {}, key = {1};
    auto start = std::chrono::steady_clock::now();
    for (long round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (Vector &chain : chains) {
            chain ^= key;
            asm volatile("" : "+v"(chain));
        }
    }
    std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", ROUNDS * CHAINS * 8.0 * BYTES / GATES / time.count());
}
