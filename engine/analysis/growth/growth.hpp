// The proof that a board will grow linearly for ever.
//
// The board is divided into emitters, their emissions, and other objects. Were they all to go on as they do
// alone, the future would be known. They do, if no cell ever has neighbours from several that change its
// fate:
//
//   - the objects that exist, emissions among them, are shown to be Ash;
//   - an emitter and what it has yet to emit keep to tracks, which all else keeps clear of, but for its own
//     emissions and for neighbours that keep their place beside it;
//   - the emissions soon get clear too. The young ones and the neighbours are followed for one period. All
//     later periods are that one, moved.
#pragma once

#include "engine/analysis/growth/emitter.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {

struct Growth {
    /// Nothing unless it can be shown. `period` is period_of_growth()'s hint.
    static std::optional<Growth> of(const Board& board, std::int64_t period, PlaneTools& tools);

    std::int64_t time = 0;  ///< from that board, at which the rest is so
    std::vector<Emitter> emitters{};
    std::vector<PeriodicObject> objects{};  ///< all others
    /// For naming: the emitters, but singly where some lie too close together to be proved so.
    std::vector<Emitter> parts{};
};

/// In which all of them come round.
std::int64_t common_period(std::span<const Emitter> emitters);
/// In a multiple of that.
Census emissions_in(std::int64_t period, std::span<const Emitter> emitters);
/// apgsearch's code for them together: "yl…", or "zz_LINEAR" if the period is too long to follow.
std::string growth_code_of(std::span<const Emitter> emitters, PlaneTools& tools);

}  // namespace life_hpc::detail
