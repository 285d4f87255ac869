#pragma once

#include <vector>

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// Some cells apart from any board: a bit for each cell of a box, which may lie anywhere.
class Bitmap {
public:
    Bitmap() = default;
    explicit Bitmap(const Rect& box) { clear(box); }
    static Bitmap of_cell(Point cell);
    static Bitmap filled(const Rect& box);
    void clear(const Rect& box);

    const Rect& box() const { return box_; }
    Point corner() const { return {box_.x, box_.y}; }
    void move_by(Point shift) { box_ = moved(box_, shift); }
    /// A word for each row, of the box's columns from 64 * index on. Bits beyond the box stay 0.
    Word* column(std::int64_t index) { return &words_[index * box_.height]; }
    const Word* column(std::int64_t index) const { return &words_[index * box_.height]; }

    bool at(Point cell) const;
    bool empty() const;
    std::uint64_t population() const;
    /// In reading order. There must be one.
    Point first_cell() const;
    template <class Visit>
    void for_each_cell(Visit&& visit) const {
        for (std::int64_t x = 0, i = 0; x < box_.width; x += 64) {
            for (std::int64_t y = 0; y < box_.height; ++y)
                for_each_bit(words_[i++], [&](int bit) { visit(Point{box_.x + x + bit, box_.y + y}); });
        }
    }

    /// The 64 cells from `corner` on in each row, wherever that is.
    void read(Point corner, std::span<Word> rows) const;
    /// Adds such rows, as far as they lie in the box.
    void paint(Point corner, std::span<const Word> rows);
    void add(Point cell) { paint(cell, std::array{Word{1}}); }
    /// These keep the box.
    Bitmap& operator|=(const Bitmap& other);
    Bitmap& operator&=(const Bitmap& other);
    Bitmap& operator-=(const Bitmap& other);

    /// The smallest box around the cells, or those in a part; all zeros without any.
    Rect live_box() const { return live_box(box_); }
    Rect live_box(const Rect& part) const;
    Bitmap within(const Rect& box) const { return std::move(Bitmap(box) |= *this); }
    Bitmap trimmed() const { return within(live_box()); }
    /// All cells that are no further from one of these.
    Bitmap spread(int distance) const;
    /// The clusters that have any of the seeds, trimmed. Cells with a neighbour in common are in one cluster.
    Bitmap clusters_of(const Bitmap& seeds) const;

    /// Both go by the box's content, wherever it lies.
    bool same_shape(const Bitmap& other) const {
        return box_.width == other.box_.width && words_ == other.words_;
    }
    std::size_t hash() const;
    bool operator==(const Bitmap&) const = default;

private:
    template <class Combine>
    Bitmap& combine(const Bitmap& other, Combine combine);

    Rect box_;
    std::vector<Word> words_;
};

/// Adds the bitmap to the tile map, or takes it away, as the tile map's edges have it.
void paint(TileMap& map, const Bitmap& bitmap, bool alive = true);

}  // namespace life_hpc::detail
