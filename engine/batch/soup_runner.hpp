#pragma once

#include "engine/analysis/objects/soup_stepper.hpp"
#include "engine/backends/algorithm.hpp"

namespace life_hpc::detail {

/// Takes a search's soups to their end, one after another. For one thread.
class SoupRunner {
public:
    explicit SoupRunner(const Setup& setup);

    using Found = std::function<void(const std::string& apgcode)>;
    /// Calls `found` with each object of the ash, or else once with `growing_code` or `unsettled_code`.
    void run(const Bitmap& soup, const Found& found);

private:
    bool count_if_ash(const TileMap& map, const Found& found);
    void finish_on_tiles(TileMap& map, std::uint64_t generation, const Found& found);

    Setup setup_;
    BitmapStepper stepper_;
    Catalogue catalogue_;
    SoupStepper soup_stepper_;
};

}  // namespace life_hpc::detail
