// Simulations from and to anything that the life-hpc command reads and writes.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "life_hpc/patterns.hpp"
#include "life_hpc/pictures.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc {

/// What a run begins with: an input, or else a soup of the placement's size.
struct Source {
    std::optional<std::string> input{};  ///< a checkpoint, or whatever read_pattern() takes
    Placement placement{};
    std::optional<double> density{};      ///< of the soup
    std::optional<std::uint64_t> seed{};  ///< of the soup, and of the draws

    /// The parts of its Randomness. By default a checkpoint's, or else none.
    std::optional<double> synchrony{};
    std::optional<Chance> chance{};
    std::optional<double> noise{};

    bool input_is_text = false;  ///< as parse_pattern() takes it, and so never a file

    bool names_randomness() const { return synchrony || chance || noise; }
    /// With what it leaves out taken from `saved`.
    Randomness randomness(const Randomness& saved = {}) const {
        return {synchrony.value_or(saved.synchrony), chance.value_or(saved.chance),
                noise.value_or(saved.noise), seed.value_or(saved.seed)};
    }
};

/// A new run, which remembers its source for its checkpoints. Throws InputError.
LIFE_HPC_API Simulation start_simulation(const Source& source, const Options& options = {},
                                         const WarningHook& warn = {});

/// Writes what write_pattern() does, .png or .h5, by the extension. An .h5 is a checkpoint with all of the
/// simulation's state, a search for a repeat included, but not a Job's statistics. The file ends up complete
/// or untouched. Throws InputError or ResourceError. The first is also for a checkpoint that a job is using,
/// and unless `overwrite` is set, for that of another run that is not finished.
LIFE_HPC_API void save_simulation(const std::filesystem::path& path, const Simulation& simulation,
                                  const View& view = {}, bool overwrite = false);

/// What save_simulation() would write to an .rle. Throws InputError.
LIFE_HPC_API std::string to_rle(const Simulation& simulation);

/// The run that a checkpoint holds, as it was. Throws InputError.
LIFE_HPC_API Simulation resume_simulation(const std::filesystem::path& path, const Options& options = {});

struct InputFacts {
    std::string format{};  ///< a Pattern's, or "checkpoint"
    Size size{};
    Boundary boundary = Boundary::torus;
    Rule rule{};
    std::uint64_t generation = 0;
    std::uint64_t population = 0;  ///< UINT64_MAX if it is more
    std::uint64_t digest = 0;      ///< 0 unless `has_digest`
    Rect live_box{};
    bool reached_edge = false;       ///< in the run that a checkpoint holds
    std::string exact_population{};  ///< in decimal digits
    bool has_digest = true;
    Randomness randomness{};  ///< of the run that a checkpoint holds
};

/// Verifies all of an input. A checkpoint's board need not fit in memory. `alive` is a Placement's.
/// Throws InputError.
LIFE_HPC_API InputFacts describe_input(const std::string& input, const WarningHook& warn = {},
                                       const std::optional<std::string>& alive = {});

/// What to do with the work that an earlier process has left in a checkpoint, or in a sweep's or search's
/// file.
enum class EarlierWork { refuse, resume, overwrite };

}  // namespace life_hpc
