#!/usr/bin/env bash
# debian.sh BUILD: makes the Debian packages and uses what they deliver.
set -euxo pipefail
build_dir=$1
if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "dpkg-shlibdeps is missing, so the packages cannot be made."
    [[ ${CI:-} == true ]] && exit 1
    exit 77 # CTest lists the test as skipped
fi
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

cpack --config "$build_dir/CPackConfig.cmake" -B packages >/dev/null
depends=$(dpkg-deb --field packages/life-hpc_*.deb Depends)
[[ $depends == *libhdf5* && $depends == *libtbb* && $depends != *mpi* ]]
[[ $(dpkg-deb --field packages/life-hpc-mpi_*.deb Depends) == *libopenmpi* ]]
dpkg-deb --extract packages/life-hpc_*.deb unpacked
unpacked/usr/bin/life-hpc unpacked/usr/share/life-hpc/patterns/acorn.rle --gens 5206 | grep -w 633
unpacked/usr/bin/life-classroom biosphere --case 6 --size 10 --turns 21 | grep 'Turn 21'
