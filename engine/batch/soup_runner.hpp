#pragma once

#include "engine/analysis/objects/soup_stepper.hpp"
#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

/// Takes a search's soups to their end, one after another. For one thread.
class SoupRunner {
public:
    explicit SoupRunner(const Setup& setup)
        : tools_(setup), soup_stepper_(tools_.stepper, tools_.catalogue) {}

    using Found = std::function<void(const std::string& apgcode, std::uint64_t count)>;
    /// Calls `found` with the objects of the ash and any emitters, or else once with `growing_code` or
    /// `unsettled_code`.
    void run(const Bitmap& soup, const Found& found);

private:
    bool count_if_ash(const TileMap& map, const Found& found);
    bool count_if_growing(const Board& board, std::int64_t generation, std::int64_t period,
                          const Found& found);
    void finish_on_tiles(Board board, std::int64_t generation, const Found& found);

    PlaneTools tools_;
    SoupStepper soup_stepper_;
};

}  // namespace life_hpc::detail
