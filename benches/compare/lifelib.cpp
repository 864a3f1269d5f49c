// Runs a pattern file in one of lifelib's engines, and prints the seconds that took and the
// population modulo 2^30 + 3.
//
//     lifelib tiles|hash FILE GENERATIONS

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "pattern2.h"
#include "upattern.h"

// lifelib has the taller tiles only with AVX-512.
#ifdef __AVX512F__
using Tiles = apg::upattern<apg::VTile44, 28, 44>;
#else
using Tiles = apg::upattern<apg::VTile28, 28, 28>;
#endif

template <typename Run>
double seconds(Run run) {
    const auto start = std::chrono::steady_clock::now();
    run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    const uint64_t generations = std::stoull(argv[3]);
    const uint64_t megabytes = 4096;
    apg::lifetree<uint32_t, 1> forest(megabytes);
    apg::pattern pattern(&forest, argv[2]);

    if (std::string(argv[1]) == "tiles") {
        Tiles tiles;
        std::vector<apg::bitworld> planes{pattern.flatlayer(0)};
        tiles.insertPattern(planes);
        std::cout << seconds([&] { tiles.advance(0, 0, generations); }) << ' ';
        std::cout << tiles.totalPopulation() << '\n';
    } else {
        std::cout << seconds([&] { pattern = pattern.advance(generations); }) << ' ';
        std::cout << pattern.totalPopulation() << '\n';
    }
}
