// A patch of the plane in which a small soup burns out, with less to plan than the tile stepper has.
//
// The cells stay in the form that sparse steps need (kernels/kernel.hpp), and each sparse step's changes list
// the next one's row groups. A ship that has left everything else behind is lifted out, and only followed on
// paper. Should anything catch up with it, it is put back before the two can meet.
#pragma once

#include "engine/analysis/objects/periodic_object.hpp"

namespace life_hpc::detail {

class SoupStepper {
public:
    /// A ship, and the side on which it has left.
    struct Leaver {
        PeriodicObject periodic;
        Point way;
        std::int64_t rear;  ///< of its hull, along that way
    };

    SoupStepper(BitmapStepper& stepper, Catalogue& catalogue) : stepper_(stepper), catalogue_(catalogue) {}

    /// With some cells near 0,0.
    void start(const Bitmap& soup);
    /// Once it is asleep, the leavers can meet nothing any more.
    enum class Pause { asleep, may_be_ash, out_of_room, out_of_time };
    Pause run(std::int64_t last_generation);

    std::int64_t generation() const { return generation_; }
    const std::vector<Leaver>& leavers() const { return leavers_; }
    /// Adds the cells to an open plane.
    void copy_to(TileMap& map, bool with_leavers);

private:
    static constexpr int columns = 16;  // the outer two are spare
    static constexpr int stride = 192;  // row groups: three words of bits, with the soup in the middle one
    /// Life within this is far enough from the edges for another sparse step.
    static constexpr Rect room = grown(
        {kernels::sparse_columns, 0, (columns - 2) * kernels::sparse_columns, stride* kernels::group_rows},
        -16);

    /// Where 0,0 is, so that a 16 x 16 soup lies in the middle of a column.
    static constexpr Point origin{(columns + 1) * kernels::sparse_columns / 2 - 8,
                                  stride* kernels::group_rows / 2 - 8};

    Bitmap read() const;
    /// Flips the cells, which must be within the room, and notes that they are active.
    void flip(const Bitmap& cells);
    /// Returns a hash of the changes, which is 0 without any.
    std::uint64_t sparse_step();
    std::span<const std::uint16_t> list_groups();

    void lift_leavers();
    bool is_clear(const Leaver& leaver, const Rect& cells) const;
    /// False if there is no room for one.
    bool put_back_the_threatened();

    BitmapStepper& stepper_;
    Catalogue& catalogue_;
    std::int64_t generation_ = 0;
    std::vector<Leaver> leavers_;
    Rect used_;    // holds all life
    Rect active_;  // holds what a leaver has not been shown to be clear of
    std::uint64_t remembered_hash_ = 0;

    std::vector<Word> cells_ = std::vector<Word>(columns * stride * kernels::group_rows);
    std::array<Word, columns * stride / 64> active_groups_{};
    Word marked_words_ = 0;  // those whose row groups may have marks
    std::array<std::uint16_t, columns * stride + 8> groups_;
    std::array<kernels::GroupChange, columns * stride> changes_;
    std::array<std::uint8_t, columns * stride> marks_{};
};

}  // namespace life_hpc::detail
