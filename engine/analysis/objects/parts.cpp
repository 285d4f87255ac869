// Cells that touch, at any time in the period, are one island. Islands can then matter to each other only by
// crowding a dead cell between them. So a division is a colouring of the islands in which no colour alone
// would bring such a cell to life.
#include "engine/analysis/objects/parts.hpp"

#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/analysis/objects/limits.hpp"

namespace life_hpc::detail {
namespace {

/// A dead cell's live neighbours: islands, each with its bits of the neighbourhood.
struct Gap {
    int beat = 0;
    std::vector<std::pair<int, unsigned>> sides{};

    auto operator<=>(const Gap&) const = default;
};

/// The cell itself, and the neighbours that the rule looks at.
unsigned cells_that_matter(const kernels::RuleTable& rule) {
    unsigned found = kernels::RuleTable::centre;
    for (unsigned bit = 1; bit < rule.neighbourhoods; bit *= 2) {
        for (unsigned cells = 0; cells < rule.neighbourhoods && (found & bit) == 0; ++cells)
            found |= rule[cells] != rule[cells ^ bit] ? bit : 0;
    }
    return found;
}

/// Numbers from 0 in sets, each of which goes by its lowest.
class Sets {
public:
    explicit Sets(std::size_t count = 0) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }
    int add() { return parents_.emplace_back(static_cast<int>(parents_.size())); }
    int of(int member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }
    void join(int a, int b) {
        const auto [low, high] = std::minmax({of(a), of(b)});
        parents_[high] = low;
    }

private:
    std::vector<int> parents_;
};

class Division {
public:
    Division(const Bitmap& bitmap, const Orbit& orbit, BitmapStepper& stepper, const Rect& bounds)
        : bitmap_(bitmap), orbit_(orbit), stepper_(stepper) {
        bitmap.for_each_cell([&](Point cell) { node(cell, 0); });
        number_islands(trace(bounds));
    }

    std::vector<Bitmap> parts() {
        bool divided = join_the_needy();
        // Islands do not cross, so four colours are enough.
        for (int count = 2; !divided && count <= std::min(islands_, 4); ++count)
            divided = colour_from(0, 0, count);
        if (!divided) return {};
        std::map<int, std::vector<Point>> cells;
        bitmap_.for_each_cell(
            [&](Point cell) { cells[colours_[island_of_[node(cell, 0)]]].push_back(cell); });
        std::vector<Bitmap> parts;
        for (const auto& [colour, own] : cells) {
            Rect box;
            for (const Point cell : own) box = enclose(box, {cell.x, cell.y, 1, 1});
            parts.emplace_back(box);
            for (const Point cell : own) parts.back().add(cell);
        }
        return parts;
    }

private:
    /// A ship's cells are told apart by their generation, since its parts may follow in each other's tracks.
    int node(Point cell, std::int64_t generation) {
        if (generation == orbit_.period) cell = {cell.x - orbit_.shift.x, cell.y - orbit_.shift.y};
        const std::int64_t phase = orbit_.moves() ? generation % orbit_.period : 0;
        const std::int64_t key =
            (phase << 40) + (cell.y - bitmap_.box().y) * (1 << 20) + cell.x - bitmap_.box().x;
        const auto [entry, is_new] = nodes_.try_emplace(key);
        return is_new ? entry->second = touching_.add() : entry->second;
    }

    /// Joins the nodes that touch, and returns the gaps between nodes.
    std::vector<Gap> trace(const Rect& bounds) {
        const std::vector<Bitmap> phases = stepper_.phases_of(bitmap_, orbit_.period + 1, bounds);
        Bitmap ever_alive(moved(orbit_.reach, bitmap_.corner()));
        for (const Bitmap& phase : phases) ever_alive |= phase;
        const unsigned matter = cells_that_matter(stepper_.rule(0));
        std::vector<Gap> gaps;
        Gap gap;
        for (int generation = 0; generation < orbit_.period; ++generation) {
            const Bitmap& now = phases[generation];
            gap.beat = generation % stepper_.beat();
            now.spread(1).within(intersect(grown(now.box(), 1), bounds)).for_each_cell([&](Point cell) {
                gap.sides.clear();
                for_each_bit(matter, [&](int bit) {
                    const Point near{cell.x + 1 - bit % 3, cell.y + 1 - bit / 3};
                    if (now.at(near)) gap.sides.emplace_back(node(near, generation), 1U << bit);
                });
                const bool lives_on = orbit_.moves() ? phases[generation + 1].at(cell) : ever_alive.at(cell);
                if (lives_on || now.at(cell)) {
                    const int own = node(cell, generation + (lives_on ? 1 : 0));
                    for (const auto& side : gap.sides) touching_.join(own, side.first);
                } else if (gap.sides.size() > 1) {
                    gaps.push_back(gap);
                }
            });
        }
        return gaps;
    }

    void number_islands(std::vector<Gap> gaps) {
        for (int i = 0; i < std::ssize(nodes_); ++i)
            island_of_.push_back(touching_.of(i) == i ? islands_++ : island_of_[touching_.of(i)]);
        gaps_.resize(islands_);
        colours_.resize(islands_);
        for (Gap& gap : gaps) {
            for (auto& side : gap.sides) side.first = island_of_[side.first];
            std::sort(gap.sides.begin(), gap.sides.end());
            const int last = gap.sides.back().first;
            if (gap.sides.front().first != last) gaps_[last].insert(std::move(gap));
        }
    }

    template <class Colour>
    bool stays_dead(const Gap& gap, const Colour& colour_of) const {
        return std::none_of(gap.sides.begin(), gap.sides.end(), [&](const auto& side) {
            unsigned cells = 0;
            for (const auto& [island, bits] : gap.sides)
                cells |= colour_of(island) == colour_of(side.first) ? bits : 0;
            return stepper_.rule(gap.beat)[cells];
        });
    }

    /// Gives one colour to all sides of any gap that would come to life. True if that leaves several colours.
    bool join_the_needy() {
        Sets joined(islands_);
        for (bool again = true; std::exchange(again, false);) {
            for (const std::set<Gap>& gaps : gaps_) {
                for (const Gap& gap : gaps) {
                    if (stays_dead(gap, [&](int island) { return joined.of(island); })) continue;
                    for (const auto& side : gap.sides) joined.join(side.first, gap.sides[0].first);
                    again = true;
                }
            }
        }
        for (int island = 0; island < islands_; ++island) colours_[island] = joined.of(island);
        return std::ranges::max(colours_) > 0;
    }

    /// Tries every way to go on from `used` colours to `count`.
    bool colour_from(int island, int used, int count) {
        if (island == islands_) return used == count;
        const auto holds = [&](const Gap& gap) {
            return stays_dead(gap, [&](int i) { return colours_[i]; });
        };
        for (int colour = 0; colour <= std::min(used, count - 1) && ++steps_ <= limits::colouring_steps;
             ++colour) {
            colours_[island] = colour;
            if (std::ranges::all_of(gaps_[island], holds) &&
                colour_from(island + 1, std::max(used, colour + 1), count))
                return true;
        }
        return false;
    }

    const Bitmap& bitmap_;
    const Orbit& orbit_;
    BitmapStepper& stepper_;
    std::unordered_map<std::int64_t, int> nodes_;
    Sets touching_;
    std::vector<int> island_of_;  // each node
    int islands_ = 0;
    std::vector<std::set<Gap>> gaps_;  // by their last island
    std::vector<int> colours_;
    int steps_ = 0;
};

}  // namespace

std::vector<Bitmap> parts_of(const Bitmap& bitmap, const Orbit& orbit, BitmapStepper& stepper,
                             const Rect& bounds) {
    return Division(bitmap, orbit, stepper, bounds).parts();
}

}  // namespace life_hpc::detail
