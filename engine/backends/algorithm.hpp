// The contract between a run and a way of advancing its board.
//
// An algorithm is made on a tile map, which outlives it. It may work on that map, or hold the cells in a form
// of its own and leave the map alone until update_map(). It does no I/O and no drawing. Rectangles are in the
// map's coordinates, and have been checked. Under MPI, cells and counts are those of this process's band.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/board/measure.hpp"
#include "life_hpc/stepping.hpp"

namespace life_hpc::detail {

/// What a run asks of its back end.
struct Setup {
    Model model{};
    Options options{};          ///< an algorithm gets a count of threads, never 0
    bool reached_edge = false;  ///< already, so there is no need to watch for it
    bool counts_turnover = false;
    bool searches_soups = false;       ///< it looks at the tile map after every pass
    bool threads_are_default = false;  ///< so a limit that is set later binds too
    bool compiles_rule = true;         ///< else a Life-like one has too little to do to be worth it
    int processes = 1;                 ///< that share the board
};

/// What a generation owes to the one before, which decides all of this. So it repeats when the board does.
struct Turnover {
    std::uint64_t flips = 0;          ///< births and deaths
    std::uint64_t next_activity = 0;  ///< the cells in which the generations before and after it differ
};

struct SampleLog {
    Sampling sampling;
    std::vector<Sample> samples{};
    /// Then the algorithm logs every generation that has a bearing on a sample, or on the one at `end`, and
    /// each one's turnover. The Universe makes `activity` of those, and leaves only the true samples.
    bool counts_turnover = false;
    std::uint64_t end = 0;
    std::vector<Turnover> turnover{};
    std::vector<Activity> activity{};

    /// The first generation to be logged past this one.
    std::uint64_t next_after(std::uint64_t generation) const {
        const std::uint64_t next = sampling.next_after(generation);
        return counts_turnover ? std::max(std::min(next, end) - 1, generation + 1) : next;
    }
};

/// What an algorithm has done so far.
struct Status {
    std::string_view kernel{};
    int threads_used = 1;
    double awake_share = 1;  ///< of the whole board, under MPI too
    double work = 0;         ///< in cell updates
    bool reached_edge = false;
    std::uint64_t period =
        0;  ///< if not 0, any multiple of so many generations costs nothing, without samples
    std::string_view algorithm = "tiles";  ///< all that have run, joined by "+"
    std::string_view device{};
};

/// What it takes to cut a run into slices that cost no speed.
struct Workload {
    double cells = 0;  ///< that a generation computes if none sleeps
    /// Calls are fastest in multiples of the longest of these generations, nearly so in multiples of the
    /// usual one, and waste work unless they are multiples of the shortest. Each divides the next.
    std::uint64_t shortest_stride = 1;
    std::uint64_t usual_stride = 1;
    std::uint64_t longest_stride = 1;
};

/// An algorithm could not get ready for a step, and has changed nothing.
struct NotReady : ResourceError {
    using ResourceError::ResourceError;
};

class Algorithm {
public:
    virtual ~Algorithm() = default;

    /// Counts `generation` up to `goal`, adding to the log unless that is null. After an InputError, NotReady
    /// or MemoryRanShort the cells are those of `generation`; after any other exception they may be lost.
    virtual void advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) = 0;

    /// For about a tenth of a second. That is as far as `suggested`, unless it has its own measure of time:
    /// then it may end anywhere up to `goal`, even where it began.
    virtual void advance_slice(std::uint64_t& generation, std::uint64_t suggested, std::uint64_t /*goal*/,
                               SampleLog* log) {
        advance(generation, suggested, log);
    }

    /// For a model with chance. As advance(), but it ends after the first step in which no cell might have
    /// changed, and returns whether there was one.
    virtual bool advance_until_frozen(std::uint64_t& /*generation*/, std::uint64_t /*goal*/,
                                      SampleLog* /*log*/) {
        throw Error("this algorithm has no models with chance");
    }

    /// Null unless it holds the cells so. The tree then has the totals that do not fit their type.
    virtual const Quadtree* tree() const { return nullptr; }
    virtual Totals totals() = 0;
    /// For a caller that will ask again every few generations.
    virtual std::uint64_t running_digest() { return totals().digest; }

    virtual void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) = 0;
    virtual void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) = 0;
    /// Makes the tile map hold the present cells.
    virtual void update_map() = 0;

    virtual Status status() const = 0;
    virtual Workload workload() const = 0;
};

/// Throws InputError for a setup that it cannot run.
using AlgorithmMaker = std::function<std::unique_ptr<Algorithm>(TileMap&, const Setup&)>;

}  // namespace life_hpc::detail
