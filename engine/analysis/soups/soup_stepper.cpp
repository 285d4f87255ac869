#include "engine/analysis/soups/soup_stepper.hpp"

#include <utility>

#include "engine/analysis/objects/limits.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/bit_places.hpp"

namespace life_hpc::detail {
namespace {

using kernels::group_rows;
using kernels::sparse_columns;
using kernels::sparse_depth;

/// How far the box gets along a way, such as {0, -1} for up.
std::int64_t front_of(const Rect& box, Point way) {
    return std::max(way.x * box.x + way.y * box.y,
                    way.x * (box.x + box.width) + way.y * (box.y + box.height));
}

}  // namespace

SoupStepper::SoupStepper(SoupArena& arena, int patch, BitmapStepper& stepper, Catalogue& catalogue)
    : arena_(arena),
      stepper_(stepper),
      catalogue_(catalogue),
      first_group_(patch * SoupArena::patch_groups),
      cells_(arena.cells() + std::size_t{first_group_} * group_rows),
      marks_(arena.marks() + first_group_) {}

template <class Visit>
void SoupStepper::for_each_column(const Rect& box, const Visit& visit) const {
    for (std::int64_t column = (box.x - sparse_depth) / sparse_columns;
         box.width != 0 && column * sparse_columns - sparse_depth < box.x + box.width; ++column)
        visit(column * sparse_columns - sparse_depth, column * stride * group_rows + box.y);
}

void SoupStepper::start(const Bitmap& soup) {
    for_each_column(used_,
                    [&](std::int64_t, std::int64_t first) { std::fill_n(cells_ + first, used_.height, 0); });
    for_each_bit(std::exchange(marked_words_, 0), [&](int word) { std::fill_n(marks_ + 64 * word, 64, 0); });
    leavers_.clear();
    generation_ = 0;
    remembered_hash_ = 0;
    used_ = active_ = {};
    spare_ = soup;
    spare_.move_by(origin);
    flip(spare_);
}

/// Those within two of an active one: a group on either side is advanced, and needs another as its margin.
void SoupStepper::list_groups(std::uint16_t*& end) {
    const Word marked = std::exchange(marked_words_, 0);
    Word words = 0;
    for_each_bit(marked, [&](int word) {
        Word& own = active_groups_[word];
        stepper_.kernel().rows.take_marks(&marks_[64 * word], 1, &own);
        words |= (Word{own << 62 != 0} | Word{own != 0} << 1 | Word{own >> 62 != 0} << 2) << word >> 1;
    });
    for_each_bit(words, [&](int word) {
        const Word* own = &active_groups_[word];
        const Word near = spread(own);
        const Word listed = near | near << 1 | near >> 1 | own[-1] >> 62 | own[1] << 62;
        end = bit_places.append(end, static_cast<std::uint16_t>(first_group_ + 64 * word), listed);
    });
    for_each_bit(marked, [&](int word) { active_groups_[word] = 0; });
}

SoupStepper::State SoupStepper::take_changes(const kernels::GroupChange*& change) {
    const std::uint64_t hash = note_changes(change);
    generation_ += sparse_depth;
    if (hash == 0) return State::asleep;
    if (generation_ % tuning::generations_between_lifts == 0) lift_leavers();
    if (!contains(room, used_) || !put_back_the_threatened()) return State::out_of_room;
    if (hash == remembered_hash_) {
        remembered_hash_ = 0;
        return State::may_be_ash;
    }
    // Often while the soup is young, and ever more seldom, to find longer periods.
    if ((generation_ & (std::bit_floor<std::uint64_t>(generation_ / 8 + 64) - 1)) == 0)
        remembered_hash_ = hash;
    return State::active;
}

std::uint64_t SoupStepper::note_changes(const kernels::GroupChange*& next) {
    const kernels::GroupChange* change = next;
    const unsigned first = first_group_;
    const auto group_of = [&](const kernels::GroupChange* one) {
        return static_cast<unsigned>(one->group) - first;
    };
    const unsigned first_column = group_of(change) / stride;
    if (first_column >= columns) return 0;
    std::uint64_t hash = 0;
    Word words = 0, in_first_column = 0, in_last_column = 0;
    unsigned last_column = first_column, top = stride, bottom = 0;
    for (; group_of(change) < columns * stride; ++change) {
        const unsigned group = group_of(change);
        const unsigned column = group / stride;
        words |= Word{1} << group / 64;
        hash += change->columns * (2 * group + 1);
        in_first_column |= change->columns & -Word{column == first_column};
        in_last_column = (in_last_column & -Word{column == last_column}) | change->columns;
        last_column = column;
        top = std::min(top, group % stride);
        bottom = std::max(bottom, group % stride);
    }
    next = change;
    marked_words_ = words | words << stride / 64 | words >> stride / 64;
    const std::int64_t left =
        first_column * sparse_columns + std::countr_zero(in_first_column) - sparse_depth;
    const std::int64_t right = last_column * sparse_columns + std::bit_width(in_last_column) - sparse_depth;
    active_ = {left, std::int64_t{top} * group_rows, right - left,
               std::int64_t{bottom + 1 - top} * group_rows};
    used_ = enclose(used_, active_);
    return hash | 1;
}

void SoupStepper::copy_to(TileMap& map, bool with_leavers) {
    const auto add = [&](Bitmap cells) {
        cells.move_by({max_side / 2 - origin.x, max_side / 2 - origin.y});
        paint(map, cells);
    };
    read(spare_);
    add(spare_);
    for (Leaver& leaver : std::span(leavers_).first(with_leavers ? leavers_.size() : 0))
        add(leaver.periodic.cells_at(generation_, stepper_));
}

bool SoupStepper::read_both_phases(Bitmap& now, Bitmap& next) {
    if (used_.width == 0) return false;
    used_ = grown(used_, 2);  // for the sparks of period 4
    std::uint16_t* end = arena_.list();
    for_each_column(used_, [&](std::int64_t, std::int64_t first) {
        for (std::int64_t group = first / group_rows - 1; (group - 1) * group_rows < first + used_.height;
             ++group) {
            *end++ = static_cast<std::uint16_t>(first_group_ + group);
            marked_words_ |= Word{1} << group / 64;
        }
    });
    for (Bitmap* phase : {&now, &next}) {
        read(*phase);
        arena_.step(end, 1);
    }
    read(spare_);
    if (spare_ == now) return true;
    arena_.step(end, sparse_depth - 2);
    return false;
}

void SoupStepper::read(Bitmap& cells) const {
    cells.clear(used_);
    for_each_column(used_, [&](std::int64_t x, std::int64_t first) {
        cells.paint({x, used_.y}, {cells_ + first, static_cast<std::size_t>(used_.height)});
    });
}

void SoupStepper::flip(const Bitmap& cells) {
    const Rect& box = cells.box();
    std::array<Word, stride * group_rows> rows;
    for_each_column(box, [&](std::int64_t x, std::int64_t first) {
        cells.read({x, box.y}, std::span(rows).first(box.height));
        for (std::int64_t y = 0; y < box.height; ++y) cells_[first + y] ^= rows[y];
        for (std::int64_t group = first / group_rows; group * group_rows < first + box.height; ++group) {
            marks_[group] = 0xff;
            marked_words_ |= Word{1} << group / 64;
        }
    });
    used_ = enclose(used_, box);
}

void SoupStepper::lift_leavers() {
    read(spare_);
    Rect box = spare_.live_box();
    const Rect stirred = active_;
    for (const Point way : {Point{0, -1}, {0, 1}, {-1, 0}, {1, 0}}) {
        if (box.width == 0 || front_of(stirred, way) < front_of(box, way)) continue;
        // Ships that fly close together are lifted as one, but only from afar, where chaos seldom is.
        if (!lift(way, 7, 7, box)) lift(way, 28, 24, box);
    }
    if (box.width != 0) used_ = box;
}

bool SoupStepper::lift(Point way, std::int64_t thickness, std::int64_t gap, Rect& box) {
    const auto behind = [&](std::int64_t depth) {
        return intersect(box, moved(box, {-depth * way.x, -depth * way.y}));
    };
    const auto before = [&](std::int64_t depth) {
        return intersect(box, moved(box, {way.x * std::max<std::int64_t>(box.width - depth, 0),
                                          way.y * std::max<std::int64_t>(box.height - depth, 0)}));
    };
    if (spare_.live_box(intersect(behind(thickness), before(thickness + gap))).width != 0) return false;
    const Rect outer_box = spare_.live_box(before(thickness));
    const bool is_all = behind(thickness).width == 0;
    if (std::max(outer_box.width, outer_box.height) > thickness + 7 || (is_all && generation_ < 16 * gap))
        return false;
    const Bitmap outer = spare_.within(outer_box);
    PeriodicObject ship{outer, catalogue_.judge(outer, limits::lone_period, everywhere), generation_};
    if (way.x * ship.orbit().shift.x + way.y * ship.orbit().shift.y <= 0) return false;
    const std::int64_t rear = -front_of(ship.hull(), {-way.x, -way.y});
    Leaver leaver{std::move(ship), way, rear};
    const Rect others = spare_.live_box(behind(thickness));
    const auto may_meet = [&](const Leaver& other) {
        const Span span = leaver.periodic.times_near(other.periodic);
        return !span.empty() && span.last >= static_cast<double>(generation_);
    };
    if (steps_clear(leaver, others) < 0 || std::ranges::any_of(leavers_, may_meet)) return false;
    flip(outer);
    leavers_.push_back(std::move(leaver));
    active_ = box = others;
    steps_unthreatened_ = 0;
    return true;
}

/// Of all that the cells can do in a sparse step, now and from now on.
std::int64_t SoupStepper::steps_clear(const Leaver& leaver, const Rect& cells) const {
    if (cells.width == 0) return 0;
    const Orbit& orbit = leaver.periodic.orbit();
    const std::int64_t flown =
        (generation_ - leaver.periodic.since) * (leaver.way.x * orbit.shift.x + leaver.way.y * orbit.shift.y);
    const std::int64_t lead =
        flown - (front_of(cells, leaver.way) + sparse_depth + 2 - leaver.rear) * orbit.period;
    return lead < 0 ? -1 : lead / (orbit.period * sparse_depth);
}

bool SoupStepper::put_back_the_threatened() {
    if (steps_unthreatened_-- > 0) return true;
    steps_unthreatened_ = INT64_MAX;
    for (auto leaver = leavers_.begin(); leaver != leavers_.end();) {
        const std::int64_t steps = steps_clear(*leaver, active_);
        steps_unthreatened_ = std::min(steps_unthreatened_, steps);
        if (steps >= 0) {
            ++leaver;
            continue;
        }
        const Bitmap cells = leaver->periodic.cells_at(generation_, stepper_);
        if (!contains(room, cells.box())) return false;
        flip(cells);
        leaver = leavers_.erase(leaver);
    }
    return true;
}

}  // namespace life_hpc::detail
