// What a board is made of, what becomes of a pattern, and what many small soups leave.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"
#include "life_hpc/stepping.hpp"

namespace life_hpc {

/// In place of an apgcode: for what does not repeat when left alone, and for a search's soups that grow
/// other than linearly.
inline constexpr auto unsettled_code = "unsettled";
inline constexpr auto growing_code = "growing";

struct CensusRow {
    std::string apgcode{};
    std::string name{};  ///< empty unless it is a common object
    std::uint64_t count = 0;
    std::uint64_t cells = 0;  ///< of them all, as they were found; a board's add up to its population

    bool operator==(const CensusRow&) const = default;
};

/// Most common first, and then by apgcode.
using Census = std::vector<CensusRow>;

/// Separates the board into objects, as docs/objects.md defines them. `cancelled` is called from many threads
/// at once. Throws InputError, ResourceError or CancelledError.
LIFE_HPC_API Census take_census(const Board& board, const Rule& rule = {}, const Options& options = {},
                                const std::function<bool()>& cancelled = {});
/// As CSV. The file ends up complete or untouched. Throws InputError or ResourceError.
LIFE_HPC_API void write_census(const std::filesystem::path& path, const Census& census);

struct LIFE_HPC_API Identity {
    enum class Kind { still_life, oscillator, spaceship, dies, settles, unknown, gun, puffer, rake };
    static constexpr std::uint64_t default_cap = 100'000;

    Kind kind = Kind::unknown;
    std::uint64_t generations = 0;  ///< that were run

    // Of what repeats or grows.
    std::string apgcode{};
    std::string name{};
    std::uint64_t period = 0;
    Point shift{};  ///< in each period

    // Of what ends.
    /// The first generation from which only objects that repeat are left, and none of them ever meet.
    std::uint64_t lifespan = 0;
    std::uint64_t final_population = 0;  ///< in that generation
    Census census{};

    // Of what repeats, within the limits in docs/objects.md.
    struct Phases {
        double heat = 0;        ///< the cells that change in a generation, on average
        double volatility = 0;  ///< of the cells that are ever alive, the share that is not always so
        std::uint64_t min_population = 0;
        std::uint64_t max_population = 0;
    };
    std::optional<std::uint64_t> mod{};  ///< the generations until it is back, perhaps mirrored or turned
    std::optional<Phases> phases{};

    // Of what grows.
    Census emits{};  ///< in each period
    /// The guns, puffers and rakes that were found apart. Of several, `shift` is the largest moving one's.
    std::uint64_t emitters = 0;

    bool repeats() const { return kind <= Kind::spaceship; }
    bool grows() const { return kind >= Kind::gun; }
    bool ends() const { return kind == Kind::dies || kind == Kind::settles; }
    /// Such as "still life".
    std::string kind_name() const;
    /// Of what moves, as "c/2 orthogonal" or "(2,1)c/6 oblique".
    std::string speed() const;

    /// Calls visit(name, value) with what its kind has, as the command's JSON names it.
    template <class Visit>
    void for_each_fact(const Rule& rule, Visit&& visit) const {
        visit("kind", kind_name());
        visit("rule", rule.to_string());
        if (repeats() || grows()) {
            visit("apgcode", apgcode);
            visit("name", name);
            visit("period", period);
            visit("dx", shift.x);
            visit("dy", shift.y);
        }
        if (shift != Point{}) visit("speed", speed());
        if (mod) visit("mod", *mod);
        if (phases) {
            visit("heat", phases->heat);
            visit("volatility", phases->volatility);
            visit("min_population", phases->min_population);
            visit("max_population", phases->max_population);
        }
        if (grows()) {
            visit("emits", emits);
            visit("emitters", emitters);
        }
        if (ends()) {
            visit("lifespan", lifespan);
            visit("final_population", final_population);
            visit("census", census);
        }
        if (kind == Kind::unknown) visit("generations", generations);
    }
};

/// Runs an open plane until its fate is proved. It is unknown if that takes more than `cap` generations, or
/// if the pattern outgrows the limits in docs/objects.md. `cancelled` gets the generation now and then.
/// A finite board must repeat, and just as it would on the plane. Throws InputError, ResourceError or
/// CancelledError.
LIFE_HPC_API Identity identify(const Board& board, const Rule& rule = {},
                               std::uint64_t cap = Identity::default_cap, const Options& options = {},
                               const std::function<bool(std::uint64_t generation)>& cancelled = {});

}  // namespace life_hpc
