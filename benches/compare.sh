#!/usr/bin/env bash
# Runs lifed and its peers in turn, checks that they agree, and prints the ratios as Markdown.
#
#     benches/compare.sh [FOLDER] [SECTION]...
#
# The sections are grids, kernel, sparse, rules, surfaces, plane, patterns, large, machines, cramped,
# streams, curves, files, http, fate, census, bulk and hunt. `large` and `machines` need a FOLDER with
# gemini, caterpillar, pi, waterbear and demonoid, each as NAME.mc.gz.
#
# PREVIOUS=path/to/lifed adds an earlier release to the peers of `http`.
# Needs Linux, Python 3, g++, and Debian's golly and wrk. It installs lifelib, numpy and requests under target/.
set -euo pipefail
if [[ ${1-} == */* ]]; then
    LARGE=$(realpath "$1")
    export LARGE
    shift
fi
cd "$(dirname "$0")/.."

work=target/compare
cargo build --release --example obvious
cargo build --release
if [ ! -d $work/python/lifelib ]; then
    python3 -m pip install --quiet --upgrade --no-deps --target $work/python python-lifelib
fi
for peer in lifelib census; do
    [ $work/$peer -nt benches/compare/$peer.cpp ] ||
        g++ -std=c++11 -O3 -march=native -w -pthread -I$work/python/lifelib benches/compare/$peer.cpp -o $work/$peer
done
g++ -O2 -march=native benches/compare/gates.cpp -o $work/gates
if [ ! -d $work/numpy/requests ]; then
    python3 -m pip install --quiet --upgrade --target $work/numpy numpy requests
fi
PYTHONPATH=$work/numpy exec python3 -B benches/compare "$@"
