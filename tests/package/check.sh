#!/usr/bin/env bash
# check.sh SOURCE BUILD: uses what `cmake --install` and the Debian packages deliver, away from both folders.
set -euxo pipefail
source_dir=$1
build_dir=$2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

cmake --install "$build_dir" --prefix "$scratch/prefix" >/dev/null
diff -r prefix/include "$source_dir/engine/include"
[[ $(nm -DC --defined-only prefix/lib*/liblife_hpc.so) != *" life_hpc::detail"* ]]

mkdir example
cp "$source_dir/tests/package/CMakeLists.txt" example
awk '/^```/ { inside = $0 == "```cpp"; next } inside' "$source_dir/README.md" >example/example.cpp
cmake -S example -B example/build -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
cmake --build example/build
example/build/example >example.txt
population=$(prefix/bin/life-hpc --size 1024 --gens 1000 --json | sed 's/.*"population":\([0-9]*\).*/\1/')
grep -w "$population" example.txt
prefix/bin/life-hpc info soup.rle

command -v dpkg-shlibdeps >/dev/null || exit 0
cpack --config "$build_dir/CPackConfig.cmake" -B packages >/dev/null
depends=$(dpkg-deb --field packages/life-hpc_*.deb Depends)
[[ $depends == *libhdf5* && $depends == *libtbb* && $depends != *mpi* ]]
[[ $(dpkg-deb --field packages/life-hpc-mpi_*.deb Depends) == *libopenmpi* ]]
dpkg-deb --extract packages/life-hpc_*.deb unpacked
unpacked/usr/bin/life-hpc unpacked/usr/share/life-hpc/patterns/acorn.rle --gens 5206 | grep -w 633
unpacked/usr/bin/life-classroom biosphere --case 6 --size 10 --turns 21 | grep 'Turn 21'
