// Runs a pattern file in one of lifelib's engines, and prints the seconds that took and the
// population modulo 2^30 + 3.
//
//     lifelib tiles|hash|stream FILE GENERATIONS

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "pattern2.h"
#include "streamlife.h"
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

constexpr uint64_t MEGABYTES = 4096;

void run_tiles(const std::string& file, uint64_t generations) {
    apg::lifetree<uint32_t, 1> forest(MEGABYTES);
    apg::pattern pattern(&forest, file);
    Tiles tiles;
    std::vector<apg::bitworld> planes{pattern.flatlayer(0)};
    tiles.insertPattern(planes);
    std::cout << seconds([&] { tiles.advance(0, 0, generations); }) << ' ';
    std::cout << tiles.totalPopulation() << '\n';
}

// The kind of forest decides between HashLife and StreamLife.
template <typename Forest>
void run_tree(const std::string& file, uint64_t generations) {
    Forest forest(MEGABYTES);
    apg::pattern pattern(&forest, file);
    std::cout << seconds([&] { pattern = pattern.advance(generations); }) << ' ';
    std::cout << pattern.totalPopulation() << '\n';
}

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    const std::string engine = argv[1];
    const std::string file = argv[2];
    const uint64_t generations = std::stoull(argv[3]);

    if (engine == "tiles") {
        run_tiles(file, generations);
    } else if (engine == "hash") {
        run_tree<apg::lifetree<uint32_t, 1>>(file, generations);
    } else if (engine == "stream") {
        run_tree<apg::streamtree<uint32_t, 1>>(file, generations);
    } else {
        return 2;
    }
}
