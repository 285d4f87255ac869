#pragma once

#include "engine/analysis/plane_tools.hpp"
#include "engine/analysis/soups/calm_ash.hpp"
#include "engine/analysis/soups/soup_stepper.hpp"

namespace life_hpc::detail {

/// Takes a search's soups to their end, several at a time. For one thread.
class SoupRunner {
public:
    explicit SoupRunner(const Setup& setup);

    using Found = std::function<void(const std::string& apgcode, std::uint64_t count, std::uint64_t soup)>;
    /// Calls `found`, in no order, with the objects of each soup's ash and any emitters, or else once with
    /// `growing_code` or `unsettled_code`. After an exception the runner is of no more use.
    void run(std::uint64_t first, std::uint64_t count, const std::function<Bitmap(std::uint64_t)>& soup_of,
             const Found& found);

private:
    struct Seat {
        SoupStepper stepper;
        std::optional<std::uint64_t> soup{};
        SoupStepper::State state{};
    };

    /// False if the soup must go on.
    bool conclude(Seat& seat, const Found& found);

    PlaneTools tools_;
    SoupArena arena_{tools_.stepper};
    std::vector<Seat> seats_;
    CalmAsh calm_ash_{tools_.stepper, tools_.catalogue};
    Bitmap now_, next_;
};

}  // namespace life_hpc::detail
