#!/usr/bin/env bash
# check.sh SOURCE: the layers are in order, and the check notices each kind of fault.
set -euo pipefail
check=$1/scripts/check-includes
"$check"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

while read -r file included cause; do
    rm -rf "${scratch:?}"/*
    mkdir -p "$scratch"/{apps,engine,kernels,python} "$scratch/$(dirname "$file")"
    echo "#include $included" >"$scratch/$file"
    if said=$("$check" "$scratch") || [[ $said != "$file:1: "*"$cause"* ]]; then
        echo "Missed $included in $file: $said"
        exit 1
    fi
done <<'CASES'
kernels/a.cpp "engine/base/format.hpp" may not include
engine/board/a.cpp "engine/backends/algorithm.hpp" may not include
engine/backends/a.hpp "engine/backends/tiles/stepper.hpp" may not include
engine/analysis/a.hpp <life_hpc/simulation.hpp> may not include
engine/analysis/a.hpp "engine/backends/tiles/stepper.hpp" only the table
engine/run/a.cpp "engine/backends/plane_switcher.hpp" only the table
engine/job/a.cpp "--stats" spells a flag
engine/run/a.cpp "apps/cli/console.hpp" may not include
engine/model/a.cpp "engine/base/../run/sweep.hpp" in no layer
engine/include/life_hpc/job.hpp "engine/base/communicator.hpp" a public header
engine/loose.cpp <vector> in no layer
apps/cli/a.cpp "engine/board/tile_map.hpp" only public headers
python/binding/a.cpp "engine/run/run_state.hpp" only public headers
CASES

rm -rf "${scratch:?}"/*
mkdir -p "$scratch"/{apps,engine/base,engine/board,kernels,python}
printf 'namespace life_hpc {\nstruct Twin {};\n}\n' >"$scratch/engine/base/a.hpp"
printf 'namespace life_hpc::detail {\nclass Twin {};\n}\n' >"$scratch/engine/board/b.hpp"
if said=$("$check" "$scratch") || [[ $said != *"Twin is also in engine/base/a.hpp" ]]; then
    echo "Missed two classes of one name: $said"
    exit 1
fi
