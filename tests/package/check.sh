#!/usr/bin/env bash
# check.sh SOURCE BUILD: uses what `cmake --install` delivers, away from both folders.
set -euxo pipefail
source_dir=$1
build_dir=$2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

cmake --install "$build_dir" --prefix "$scratch/prefix" >/dev/null
diff -r prefix/include "$source_dir/engine/include"
symbols=$(nm -DC --defined-only prefix/lib*/liblife_hpc.so)
[[ $symbols == *" T life_hpc::Simulation::advance("* ]]
[[ ! $symbols =~ [[:xdigit:]]\ .\ life_hpc::(detail|kernels):: ]]

mkdir example
cp "$source_dir/tests/package/CMakeLists.txt" example
awk '/^```/ { inside = $0 == "```cpp"; next } inside' "$source_dir/README.md" >example/example.cpp
awk '/^```/ { inside = $0 == "```cpp"; number += inside; next } inside { print >("example/manual_" number ".cpp") }' \
    "$source_dir/docs/library.md"
cmake -S example -B example/build -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
cmake --build example/build --parallel 2
example/build/example >example.txt
population=$(prefix/bin/life-hpc --size 1024 --gens 1000 --json | sed 's/.*"population":\([0-9]*\).*/\1/')
grep -w "$population" example.txt
prefix/bin/life-hpc info soup.rle
[[ $(example/build/manual_1) == $'101,100\n102,101\n100,102\n101,102\n102,102' ]]
settled=$(prefix/bin/life-hpc --size 512 --seed 7 --until-stable --json | sed 's/.*"settled_at":\([0-9]*\).*/\1/')
[[ $(example/build/manual_2) == "settled at $settled" ]]
example/build/manual_3
prefix/bin/life-hpc --checkpoint job.h5 --resume --gens 5001 --stats decay.csv
[[ $(example/build/manual_4 | wc -l) == 100 ]]
[[ $(example/build/manual_6 | tail -n 1) == '[stats_every] needs [stats]' ]]
[[ $(example/build/manual_7 | tail -n 1) == *10b3o! && -s crash.gif ]]
