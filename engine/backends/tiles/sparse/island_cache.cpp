#include "engine/backends/tiles/sparse/island_cache.hpp"

#include "kernels/step_once.hpp"

namespace life_hpc::detail {

bool Shape::assign(std::int64_t x, std::int64_t y, std::span<const Word> cells) {
    Word columns = 0;
    Word live_rows = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        columns |= cells[i];
        live_rows |= Word{cells[i] != 0} << i;
    }
    box = columns == 0 ? Rect{} : box_of_bits(x, y, columns, live_rows);
    if (std::max(box.width, box.height) > most_side) return false;
    for (std::int64_t i = 0; i < box.height; ++i)
        rows[i] = static_cast<std::uint32_t>(cells[box.y - y + i] >> (box.x - x));
    return true;
}

const Outcome& IslandCache::of(const Shape& shape) {
    constexpr int hash_bits = 12;
    entries_.resize(1 << hash_bits);
    std::uint64_t hash = context_.depth;
    for (std::int64_t i = 0; i < shape.box.height; ++i)
        hash = (std::rotl(hash, 23) ^ shape.rows[i]) * 0x9e3779b97f4a7c15;
    std::unique_ptr<Entry>& entry = entries_[hash >> (64 - hash_bits)];
    if (!entry || entry->depth != context_.depth || !entry->shape.same_cells(shape))
        entry = std::make_unique<Entry>(Entry{context_.depth, shape, work_out(shape)});
    return entry->outcome;
}

Outcome IslandCache::work_out(Shape shape) {
    shape.box.x = shape.box.y = 0;
    Outcome outcome{shape, shape.box, {}};
    Shape& now = outcome.last;
    Shape a_step_before = now;
    for (int ahead = context_.depth; ahead > 0; --ahead) {
        if (ahead == sparse_depth) a_step_before = now;
        // Two rows at either end: one to grow into, and one that the step spoils.
        std::array<Word, Shape::most_side + 4> rows{};
        const auto height = static_cast<std::size_t>(now.box.height);
        for (std::size_t i = 0; i < height; ++i) rows[i + 2] = Word{now.rows[i]} << (sparse_depth + 1);
        kernels::step_once(context_.kernel, *context_.compiled.rule, std::span(rows).first(height + 4),
                           scratch_);
        for (Word& row : rows) row &= kernels::sparse_inside;
        if (!now.assign(now.box.x - sparse_depth - 1, now.box.y - 1, std::span(rows).subspan(1, height + 2)))
            return outcome;
        outcome.path = enclose(outcome.path, now.box);
    }
    if (now.box != a_step_before.box || !now.same_cells(a_step_before))
        outcome.active = enclose(now.box, a_step_before.box);
    outcome.stays_small = true;
    return outcome;
}

}  // namespace life_hpc::detail
