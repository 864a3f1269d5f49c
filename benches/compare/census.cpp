// Runs lifed's 16x16 soups, from seed 0 on, in lifelib until each population seems steady, and counts
// their objects. Prints the seconds that took, and the number of blocks.
//
//     census SOUPS

#include <chrono>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "pattern2.h"
#include "upattern.h"
#include "classifier.h"

#ifdef __AVX512F__
using Tiles = apg::upattern<apg::VTile44, 28, 44>;
#else
using Tiles = apg::upattern<apg::VTile28, 28, 28>;
#endif

constexpr int SIDE = 16, STRIDE = 12, STEADY_STRIDES = 20, MAX_STRIDES = 8000;

// The generator of docs/formats.md.
apg::bitworld soup(uint64_t state) {
    apg::bitworld cells;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            uint64_t draw = state += 0x9e3779b97f4a7c15;
            draw = (draw ^ draw >> 30) * 0xbf58476d1ce4e5b9;
            draw = (draw ^ draw >> 27) * 0x94d049bb133111eb;
            if ((draw ^ draw >> 31) < uint64_t(1) << 63) cells.setcell(x, y, 1);
        }
    }
    return cells;
}

// The live cells at the end, and all that live in the stride before it.
std::vector<apg::bitworld> ash(const apg::bitworld& cells) {
    Tiles tiles;
    std::vector<apg::bitworld> start{cells}, end(2);
    tiles.insertPattern(start);
    int population = -1, steady = 0;
    for (int stride = 0; stride < MAX_STRIDES && steady < STEADY_STRIDES; stride++) {
        const int before = population;
        tiles.advance(0, 0, STRIDE);
        population = tiles.totalPopulation();
        steady = population == before ? steady + 1 : 0;
    }
    tiles.clearHistory();
    tiles.advance(0, 1, STRIDE);
    tiles.extractPattern(end);
    return end;
}

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const uint64_t soups = std::stoull(argv[1]), megabytes = 400;
    apg::lifetree<uint32_t, 1> forest(megabytes);
    apg::base_classifier<1> classifier(&forest, "b3s23");
    std::map<std::string, int64_t> counts;

    const auto start = std::chrono::steady_clock::now();
    for (uint64_t seed = 0; seed < soups; seed++) {
        auto layers = ash(soup(seed));
        classifier.census(counts, layers, nullptr, true);
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::cout << time.count() << ' ' << counts["xs4_33"] << '\n';
}
