// A patch of the plane in which a small soup burns out, with less to plan than the tile stepper has.
//
// The cells stay in the form that sparse steps need (kernels/kernel.hpp), and each sparse step's changes list
// the next one's row groups. A ship that has left everything else behind is lifted out, and only followed on
// paper. Should anything catch up with it, it is put back before the two can meet.
#pragma once

#include "engine/analysis/objects/periodic_object.hpp"
#include "engine/analysis/soups/soup_arena.hpp"

namespace life_hpc::detail {

class SoupStepper {
public:
    /// A ship, and the side on which it has left.
    struct Leaver {
        PeriodicObject periodic;
        Point way;
        std::int64_t rear;  ///< of its hull, along that way
    };

    SoupStepper(SoupArena& arena, int patch, BitmapStepper& stepper, Catalogue& catalogue);

    /// With some cells near 0,0.
    void start(const Bitmap& soup);

    /// Its two parts of a step of the arena, in the order of the patches. Each moves its pointer on.
    void list_groups(std::uint16_t*& end);
    /// Once it is asleep, the leavers can meet nothing any more. Out of room, it can take no more steps.
    enum class State { active, asleep, may_be_ash, out_of_room };
    State take_changes(const kernels::GroupChange*& change);

    std::int64_t generation() const { return generation_; }
    const std::vector<Leaver>& leavers() const { return leavers_; }
    /// Adds the cells to an open plane.
    void copy_to(TileMap& map, bool with_leavers);
    /// Once it is asleep, and between the arena's steps: reads this generation and the next, but for the
    /// leavers, in one box. False if its period is more than 2.
    bool read_both_phases(Bitmap& now, Bitmap& next);

private:
    static constexpr int columns = SoupArena::columns;
    static constexpr int stride = SoupArena::stride;
    /// Life within this is far enough from the edges for another sparse step.
    static constexpr Rect room = grown(
        {kernels::sparse_columns, 0, (columns - 2) * kernels::sparse_columns, stride* kernels::group_rows},
        -16);

    /// Where 0,0 is, so that a 16 x 16 soup lies in the middle of a column, and of a word of its marks.
    static constexpr Point origin{(columns + 1) * kernels::sparse_columns / 2 - 8,
                                  stride* kernels::group_rows / 2 - 8};

    /// Calls visit(x, the first row's index) for each column whose words have any of these cells.
    template <class Visit>
    void for_each_column(const Rect& box, const Visit& visit) const;
    void read(Bitmap& cells) const;
    /// Flips the cells, which must be within the room, and notes that they are active.
    void flip(const Bitmap& cells);
    /// Returns a hash of them, which is 0 without any.
    std::uint64_t note_changes(const kernels::GroupChange*& change);

    void lift_leavers();
    /// What lies so close to the front of the `box` of all life in `spare_`, if that is a ship with such a
    /// gap behind it. The box then shrinks.
    bool lift(Point way, std::int64_t thickness, std::int64_t gap, Rect& box);
    /// For how many more sparse steps, even if the cells spread as fast as light. Less than 0 if it is not
    /// now.
    std::int64_t steps_clear(const Leaver& leaver, const Rect& cells) const;
    /// False if there is no room for one.
    bool put_back_the_threatened();

    SoupArena& arena_;
    BitmapStepper& stepper_;
    Catalogue& catalogue_;
    const unsigned first_group_;
    Word* const cells_;
    std::uint8_t* const marks_;

    std::int64_t generation_ = 0;
    std::vector<Leaver> leavers_;
    Rect used_;    // holds all life
    Rect active_;  // holds what a leaver has not been shown to be clear of
    std::int64_t steps_unthreatened_ = 0;
    std::uint64_t remembered_hash_ = 0;
    std::array<Word, columns * stride / 64> active_groups_{};
    Word marked_words_ = 0;  // those whose row groups may have marks
    Bitmap spare_;
};

}  // namespace life_hpc::detail
