// What stepping is told, and what it finds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "life_hpc/export.hpp"

namespace life_hpc {

/// The kernels that this processor can run, best first, "reference" last.
LIFE_HPC_API std::vector<std::string> available_kernels();
/// "auto", "tiles", for the open plane "hashlife", and for finite boards "gpu".
LIFE_HPC_API std::vector<std::string> available_algorithms();
/// A line on each OpenCL device, GPUs first. Asking loads their drivers.
LIFE_HPC_API std::vector<std::string> available_devices();

/// Choices that change the speed, never the result.
struct Options {
    int threads = 0;                 ///< 0: as OMP_NUM_THREADS and the affinity mask allow
    std::string kernel{};            ///< one of available_kernels(); empty: the best
    bool tracking = true;            ///< let quiet regions sleep
    std::string algorithm = "auto";  ///< one of available_algorithms()
    std::uint64_t memory = 0;        ///< the bytes that HashLife may hold; 0: half of what is available
    std::optional<int> device{};     ///< for "gpu": a place in available_devices(); none: the first
};

/// Which generations to count the population in: `first`, and then `every` so many after it.
struct LIFE_HPC_API Sampling {
    std::uint64_t every = 1;
    /// Instead ten in each decade: 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, ... after `first`.
    bool logarithmic = false;
    std::uint64_t first = 0;

    /// The first of them past `generation`, or UINT64_MAX.
    std::uint64_t next_after(std::uint64_t generation) const;
    bool includes(std::uint64_t generation) const {
        return generation == first || (generation > first && next_after(generation - 1) == generation);
    }
};

struct Sample {
    std::uint64_t generation = 0;
    std::uint64_t population = 0;  ///< UINT64_MAX if it is more; a run's slice then ends with this sample

    bool operator==(const Sample&) const = default;
};

/// How a generation differs from those before it, as far as they were counted.
struct LIFE_HPC_API Activity {
    using Column = std::optional<std::uint64_t> Activity::*;

    std::uint64_t generation = 0;
    std::uint64_t population = 0;
    std::optional<std::uint64_t> births{};  ///< against the generation before
    std::optional<std::uint64_t> deaths{};
    std::optional<std::uint64_t> activity{};  ///< the cells that differ from two generations before

    /// One of those three, by its name. Throws InputError.
    static Column column(std::string_view name);

    bool operator==(const Activity&) const = default;
};

/// Beside an Activity's, the name of the columns that Board::state_counts() fills.
inline constexpr std::string_view states_column = "states";

/// From generation `settled_at` on, and no earlier, the board repeats every `period` generations, and no
/// sooner.
struct Cycle {
    std::uint64_t settled_at = 0;
    std::uint64_t period = 0;

    bool operator==(const Cycle&) const = default;
};

}  // namespace life_hpc
