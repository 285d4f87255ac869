#pragma once

#include <string>
#include <unordered_map>

#include "engine/analysis/bitmaps/bitmap_stepper.hpp"

namespace life_hpc::detail {

struct Object {
    std::string apgcode;
    std::uint64_t cells = 0;
    bool leans = false;  ///< on a dead edge
};

/// What a bitmap is when left alone.
struct Verdict {
    Orbit orbit{};
    std::vector<Object> objects{};  ///< they share out its cells; one unsettled if it does not repeat

    bool repeats() const { return orbit.period != 0; }
    /// Its envelope then holds all that it will ever be, so no other cluster can matter to it.
    bool calm() const { return repeats() && orbit.period <= 2 && !orbit.moves(); }
};

/// Judges bitmaps, and remembers the recent ones. For one thread.
class Catalogue {
public:
    explicit Catalogue(BitmapStepper& stepper) : stepper_(stepper) {}

    /// Of a trimmed bitmap that is left alone for so long, within the board's dead edges.
    std::shared_ptr<const Verdict> judge(const Bitmap& bitmap, std::int64_t generations, const Rect& bounds);

private:
    struct Entry {
        std::int64_t generations = 0;  ///< that were tried
        std::shared_ptr<const Verdict> verdict;
    };
    struct ByShape {
        std::size_t operator()(const Bitmap& bitmap) const { return bitmap.hash(); }
        bool operator()(const Bitmap& a, const Bitmap& b) const { return a.same_shape(b); }
    };

    std::shared_ptr<const Verdict> judge_on_plane(const Bitmap& bitmap, std::int64_t generations);
    std::shared_ptr<const Verdict> work_out(const Bitmap& bitmap, std::int64_t generations,
                                            const Rect& bounds);

    BitmapStepper& stepper_;
    std::unordered_map<Bitmap, Entry, ByShape, ByShape> entries_;
};

}  // namespace life_hpc::detail
