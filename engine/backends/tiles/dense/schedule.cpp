#include "engine/backends/tiles/dense/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/backends/tiles/dense/abreast.hpp"
#include "engine/backends/tiles/tuning.hpp"

namespace life_hpc::detail {
namespace {

double strip_cost(std::int64_t width, std::int64_t folds, int depth, const Blocking& blocking,
                  bool flanked = false) {
    return (static_cast<double>(folds) + tuning::column_end_cost) *
           (flanked ? flanked_cost_of : cost_of)(width, blocking.rows_per_fold - 2 * depth, depth);
}

double total_cost(std::span<const Piece> pieces, int depth) {
    double cost = 0;
    for (const Piece& piece : pieces) cost += cost_of(piece.cells.width, piece.cells.height, depth);
    return cost;
}

/// Calls visit with each run of equally wide pieces, in their given order.
template <class Visit>
void for_each_width(std::vector<Piece>& pieces, Visit&& visit) {
    // There are few widths, since most are whole tiles of one sector.
    for (auto first = pieces.begin(); first != pieces.end();) {
        const std::int64_t width = first->cells.width;
        const auto last = std::stable_partition(
            first, pieces.end(), [&](const Piece& piece) { return piece.cells.width == width; });
        visit(std::span<const Piece>(first, last));
        first = last;
    }
}

class Scheduler {
public:
    Scheduler(const Blocking& blocking, int depth, int threads, double cost) : blocking_(blocking) {
        schedule_.cost = cost;
        schedule_.depth = depth;
        schedule_.threads = threads;
    }

    /// Cuts a piece into panels of equal width, which make work for more threads or stack into taller strips.
    void cut_into_panels(const Piece& piece, std::vector<Piece>& panels) const {
        const Rect& cells = piece.cells;
        const std::int64_t tiles = cells.width / tile_side;
        const int threads = share_of_threads(cost_of(cells.width, cells.height, depth()));
        std::int64_t best_count = 1;
        double best_time = time_of(cells.width, cells.height, 1, threads);
        for (std::int64_t count = 2; count <= std::min<std::int64_t>(tiles, 32 * threads);
             count += 1 + count / 16) {
            const std::int64_t width = tiles / count * tile_side;
            const std::int64_t rest = cells.width - count * width;
            const double time = time_of(width, cells.height, count, threads) +
                                (rest == 0 ? 0 : time_of(rest, cells.height, 1, 1));
            if (time < 0.99 * best_time) std::tie(best_count, best_time) = std::pair(count, time);
        }
        const std::int64_t width = best_count == 1 ? cells.width : tiles / best_count * tile_side;
        for (std::int64_t panel = 0; panel < best_count; ++panel) {
            panels.push_back({piece.map, {cells.x + panel * width, cells.y, width, cells.height}});
        }
        if (const std::int64_t done = best_count * width; done < cells.width) {
            panels.push_back({piece.map, {cells.x + done, cells.y, cells.width - done, cells.height}});
        }
    }

    /// Stacks equally wide pieces into strips of about equal height.
    void stack(std::span<const Piece> pieces) {
        std::int64_t rows = 0;
        for (const Piece& piece : pieces) rows += piece.cells.height + margins();
        const int threads = share_of_threads(total_cost(pieces, depth()));
        const std::int64_t strips = strips_for(rows, threads);
        const std::size_t old_pieces = schedule_.pieces.size();
        const std::size_t old_strips = schedule_.strips.size();
        int folds = static_cast<int>(divide_up(
            std::max<std::int64_t>(divide_up(rows, strips), margins() + tile_side), blocking_.rows_per_fold));
        // Cuts add margins. Among a few big strips, one more for the overflow would leave threads waiting.
        for (;; ++folds) {
            fill_strips(pieces, folds);
            const auto made = static_cast<std::int64_t>(schedule_.strips.size() - old_strips);
            if (made <= strips || made > 8 * threads || folds == kernels::max_folds) return;
            schedule_.pieces.resize(old_pieces);
            schedule_.strips.resize(old_strips);
        }
    }

    Schedule finish() { return std::move(schedule_); }

private:
    int depth() const { return schedule_.depth; }
    int margins() const { return 2 * depth(); }

    int share_of_threads(double cost) const {
        return static_cast<int>(std::clamp<double>(std::ceil(schedule_.threads * cost / schedule_.cost - 0.1),
                                                   1, schedule_.threads));
    }

    std::int64_t strips_for(std::int64_t rows, int threads) const {
        return divide_up(divide_up(rows, blocking_.max_folds(depth()) * blocking_.rows_per_fold), threads) *
               threads;
    }

    /// The time that `threads` take over `count` rectangles, stacked.
    double time_of(std::int64_t width, std::int64_t height, std::int64_t count, int threads) const {
        const std::int64_t rows = count * (height + margins());
        const std::int64_t strips = strips_for(rows, threads);
        const std::int64_t strip_rows =
            count % strips == 0   ? rows / strips
            : strips % count == 0 ? divide_up(height, strips / count * tile_side) * tile_side + margins()
                                  : rows / strips + margins() + tile_side;
        const std::int64_t rounds = strips / threads;
        return static_cast<double>(rounds) *
               strip_cost(width, divide_up(strip_rows, blocking_.rows_per_fold), depth(), blocking_);
    }

    void fill_strips(std::span<const Piece> pieces, int folds) {
        const std::int64_t capacity = folds * blocking_.rows_per_fold;
        std::int64_t used = capacity;
        for (Piece rest : pieces) {
            while (rest.cells.height > 0) {
                const std::int64_t room = capacity - used - margins();
                Piece part = rest;
                if (part.cells.height > room) part.cells.height = room - wrap(part.cells.y + room, tile_side);
                if (part.cells.height <= 0) {
                    schedule_.strips.push_back({schedule_.pieces.size(), 0, 0});
                    used = 0;
                    continue;
                }
                part.row = static_cast<int>(used);
                schedule_.pieces.push_back(part);
                used += part.cells.height + margins();
                ++schedule_.strips.back().piece_count;
                schedule_.strips.back().folds = static_cast<int>(divide_up(used, blocking_.rows_per_fold));
                rest.cells.y += part.cells.height;
                rest.cells.height -= part.cells.height;
            }
        }
    }

    const Blocking& blocking_;

    Schedule schedule_;
};

}  // namespace

Schedule make_schedule(const std::vector<Piece>& pieces, int depth, int threads, const Blocking& blocking,
                       Flanking flanking) {
    const double cost = total_cost(pieces, depth);
    Scheduler scheduler(blocking, depth, threads, cost);
    std::vector<Piece> panels;
    panels.reserve(pieces.size());
    for (const Piece& piece : pieces) {
        // Lesser pieces share their strips and threads with others as they are.
        const bool major = 4 * threads * cost_of(piece.cells.width, piece.cells.height, depth) > cost;
        if (major && piece.cells.width > tile_side) {
            scheduler.cut_into_panels(piece, panels);
        } else {
            panels.push_back(piece);
        }
    }
    for_each_width(panels, [&](std::span<const Piece> group) { scheduler.stack(group); });
    Schedule stacked = scheduler.finish();
    if (pieces.size() != 1) return stacked;
    std::optional<Schedule> abreast =
        make_abreast(pieces[0], depth, threads, blocking, flanking != Flanking::never);
    const bool is_wanted = abreast && (flanking == Flanking::wherever_possible ||
                                       duration_of(*abreast, blocking) < duration_of(stacked, blocking));
    return std::move(is_wanted ? *abreast : stacked);
}

std::optional<Schedule> make_schedule_whole(TileMap& map, int depth, const Blocking& blocking) {
    if (!map.topology().is_torus_or_dead()) return std::nullopt;
    if (tiles_in(map.area()) > blocking.most_whole_bytes() / sizeof(Tile)) return std::nullopt;
    const int lanes = blocking.rows_per_fold / 64;
    const int folds = kernels::WholeBoard::folds_for(static_cast<int>(map.height()));
    const std::int64_t panel_width = divide_up(map.width(), lanes);
    // Ghost columns are copied a word at a time.
    const std::int64_t columns =
        (panel_width + lanes) * depth + tuning::whole_transfer_cost * divide_up(panel_width, 64) * 64;
    return Schedule{
        .pieces = {{&map, map.area()}},
        .strips = {{0, 1, folds}},
        .depth = depth,
        .cost = (folds + tuning::column_end_cost) * blocking.rows_per_fold * static_cast<double>(columns),
        .whole = true};
}

double duration_of(const Schedule& schedule, const Blocking& blocking) {
    if (schedule.whole) return schedule.cost;
    double cost = 0;
    for (const Strip& strip : schedule.strips) {
        const double own = strip_cost(schedule.pieces[strip.first_piece].cells.width, strip.folds,
                                      schedule.depth, blocking, strip.next.has_value());
        cost = schedule.abreast ? std::max(cost, own * schedule.threads) : cost + own;
    }
    return cost / speed_up_of(schedule.threads);
}

bool gains_from_depth(const Schedule& schedule, int greater_depth) {
    const auto cost_a_generation = [&](int depth) {
        double cost = 0;
        for (const Strip& strip : schedule.strips) {
            for (const Piece& piece : schedule.pieces_of(strip)) {
                const bool flanked = strip.next && piece.cells.width > 2 * depth;
                const double own =
                    (flanked ? flanked_cost_of : cost_of)(piece.cells.width, piece.cells.height, depth);
                cost = schedule.abreast ? std::max(cost, own) : cost + own;
            }
        }
        return cost / depth;
    };
    return schedule.whole || cost_a_generation(greater_depth) < cost_a_generation(deep_depth);
}

}  // namespace life_hpc::detail
