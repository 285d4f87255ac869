#include "engine/analysis/bitmaps/bitmap.hpp"

namespace life_hpc::detail {

Bitmap Bitmap::of_cell(Point cell) { return filled({cell.x, cell.y, 1, 1}); }

Bitmap Bitmap::filled(const Rect& box) {
    Bitmap bitmap(box);
    for (std::int64_t x = 0; x < box.width; x += 64)
        std::fill_n(bitmap.column(x / 64), box.height, low_bits(box.width - x));
    return bitmap;
}

void Bitmap::clear(const Rect& box) {
    box_ = box;
    words_.assign(divide_up(box.width, 64) * box.height, 0);
}

bool Bitmap::at(Point cell) const {
    const std::int64_t x = cell.x - box_.x;
    return contains(box_, {cell.x, cell.y, 1, 1}) &&
           (words_[x / 64 * box_.height + cell.y - box_.y] >> x % 64 & 1) != 0;
}

bool Bitmap::empty() const {
    return std::all_of(words_.begin(), words_.end(), [](Word word) { return word == 0; });
}

std::uint64_t Bitmap::population() const {
    std::uint64_t population = 0;
    for (const Word word : words_) population += std::popcount(word);
    return population;
}

Point Bitmap::first_cell() const {
    for (std::int64_t y = 0;; ++y) {
        for (std::int64_t x = 0; x < box_.width; x += 64) {
            if (const Word word = words_[x / 64 * box_.height + y])
                return {box_.x + x + std::countr_zero(word), box_.y + y};
        }
    }
}

void Bitmap::read(Point corner, std::span<Word> rows) const {
    std::fill(rows.begin(), rows.end(), 0);
    const Rect part = intersect(box_, {corner.x, corner.y, 64, std::ssize(rows)});
    for (std::int64_t x = (part.x - box_.x) & -64; part.width != 0 && box_.x + x < part.x + part.width;
         x += 64) {
        const Word* __restrict from = &words_[x / 64 * box_.height + part.y - box_.y];
        Word* __restrict to = &rows[part.y - corner.y];
        const std::int64_t up = std::max<std::int64_t>(box_.x + x - corner.x, 0);
        const std::int64_t down = std::max<std::int64_t>(corner.x - box_.x - x, 0);
        for (std::int64_t y = 0; y < part.height; ++y) to[y] |= from[y] << up >> down;
    }
}

void Bitmap::paint(Point corner, std::span<const Word> rows) {
    const Rect part = intersect(box_, {corner.x, corner.y, 64, std::ssize(rows)});
    for (std::int64_t x = (part.x - box_.x) & -64; part.width != 0 && box_.x + x < part.x + part.width;
         x += 64) {
        const Word* __restrict from = &rows[part.y - corner.y];
        Word* __restrict to = column(x / 64) + part.y - box_.y;
        const std::int64_t up = std::max<std::int64_t>(corner.x - box_.x - x, 0);
        const std::int64_t down = std::max<std::int64_t>(box_.x + x - corner.x, 0);
        const Word inside = low_bits(box_.width - x);
        for (std::int64_t y = 0; y < part.height; ++y) to[y] |= from[y] << up >> down & inside;
    }
}

Bitmap& Bitmap::operator|=(const Bitmap& other) {
    for (std::int64_t x = 0; x < other.box_.width; x += 64)
        paint({other.box_.x + x, other.box_.y},
              std::span(other.words_).subspan(x / 64 * other.box_.height, other.box_.height));
    return *this;
}

template <class Combine>
Bitmap& Bitmap::combine(const Bitmap& other, Combine combine) {
    const Bitmap aligned = other.within(box_);
    std::transform(words_.begin(), words_.end(), aligned.words_.begin(), words_.begin(), combine);
    return *this;
}

Bitmap& Bitmap::operator&=(const Bitmap& other) { return combine(other, std::bit_and()); }

Bitmap& Bitmap::operator-=(const Bitmap& other) {
    return combine(other, [](Word kept, Word gone) { return kept & ~gone; });
}

Rect Bitmap::live_box(const Rect& wanted) const {
    const Rect part = moved(intersect(box_, wanted), {-box_.x, -box_.y});
    Rect live;
    for (std::int64_t x = part.x & -64; part.width != 0 && x < part.x + part.width; x += 64) {
        const Word* rows = column(x / 64);
        const Word inside = low_bits(part.x + part.width - x) & ~low_bits(part.x - x);
        std::int64_t top = part.y;
        std::int64_t bottom = part.y + part.height;
        Word columns = 0;
        for (std::int64_t y = top; y < bottom; ++y) columns |= rows[y];
        if ((columns &= inside) == 0) continue;
        while ((rows[top] & inside) == 0) ++top;
        while ((rows[bottom - 1] & inside) == 0) --bottom;
        Rect found = box_of_bits(box_.x + x, box_.y + top, columns, 1);
        found.height = bottom - top;
        live = enclose(live, found);
    }
    return live;
}

Bitmap Bitmap::spread(int distance) const {
    Bitmap wide({box_.x - distance, box_.y, box_.width + 2 * distance, box_.height});
    Bitmap result(grown(box_, distance));
    for (int by = -distance; by <= distance; ++by) {
        wide.move_by({by, 0});
        wide |= *this;
        wide.move_by({-by, 0});
    }
    for (int by = -distance; by <= distance; ++by) {
        result.move_by({0, by});
        result |= wide;
        result.move_by({0, -by});
    }
    return result;
}

Bitmap Bitmap::clusters_of(const Bitmap& seeds) const {
    Bitmap found = (Bitmap(seeds) &= *this).trimmed();
    for (;;) {
        Bitmap more = (found.spread(2) &= *this).trimmed();
        if (more == found) return found;
        found = std::move(more);
    }
}

std::size_t Bitmap::hash() const {
    std::uint64_t hash = 0;
    for (const Word word : words_) hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

void paint(TileMap& map, const Bitmap& bitmap, bool alive) {
    map.topology().for_each_image(bitmap.box(), [&](const Rect& cells, const Isometry& copy) {
        const Bitmap part = bitmap.within(copy(cells));
        for_each_tile_in(cells, [&](TilePos pos) {
            Tile tile;
            part.read({pos.left() + copy.shift.x, pos.top() + copy.shift.y}, tile.rows);
            if (tile.empty()) return;
            const Tile& old = map.at(pos);
            for (int y = 0; y < tile_side; ++y)
                tile.rows[y] = alive ? old.rows[y] | tile.rows[y] : old.rows[y] & ~tile.rows[y];
            map.put(pos, tile);
        });
    });
}

}  // namespace life_hpc::detail
