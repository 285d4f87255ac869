#include "engine/backends/tiles/sparse/sparse_stepper.hpp"

#include "engine/board/bit_places.hpp"

namespace life_hpc::detail {

void SparseStepper::run(TileMap& map, const Patch& patch) {
    map_ = &map;
    patch_ = &patch;
    buffer_.open(map, patch.tiles);
    groups_.resize(std::max<std::size_t>(groups_.size(), 64 * buffer_.words_of_bits() + 8));
    wanted_ = {};
    buffer_.mark(grown(patch.tiles, (context_.depth - 1) / sparse_depth * sparse_depth + extra_margin()),
                 wanted_);
    if (context_.counts()) {
        findings_.sector_counts.emplace_back().first = patch.notes[0]->key;  // a whole sector
        counts_ = {};
    }
    patch.begin_notes();

    // An odd sparse step comes first, so that the last one leaves word of what is active.
    for (int done = 0, steps = 0; done < context_.depth; ++steps) {
        const bool all_life = steps < steps_over_all_life(context_);
        if (all_life) {
            mark_life(done);
        } else if (steps == 0) {
            mark_active();
        }
        const int generations = (context_.depth - done - 1) % sparse_depth + 1;
        sparse_step(generations, context_.depth - done - generations);
        if (!all_life) patch.note_sparse_rows(static_cast<double>(group_count_ * group_rows));
        done += generations;
    }
    if (context_.looks_ahead()) {
        if (context_.depth < sparse_depth) mark_life(context_.depth);
        sparse_step(1, -extra_margin());
    }
    marks_ = {};
    buffer_.store(writer_);
    findings_.cells += static_cast<double>(group_count_ * group_rows * sparse_columns);
    ++findings_.sparse_patches;
}

/// Calls mark_sector(key, cells, mark) for each sector's part of all that can matter to the awake tiles. It
/// passes rectangles of the board to `mark`, which marks all within `reach` of them.
template <class MarkSector>
void SparseStepper::mark_surroundings(int reach, MarkSector&& mark_sector) {
    const Rect surroundings = grown(patch_->tiles, context_.depth + extra_margin());
    map_->topology().for_each_image(surroundings, [&](const Rect& cells, const Isometry& copy) {
        const auto mark = [&](const Rect& marked) {
            const Rect near = intersect(grown(copy(marked), reach), surroundings);
            if (near.width != 0) buffer_.mark(near, marks_);
        };
        // Nothing is known of other processes' rows.
        const Rect own = intersect(cells, context_.ghosts.owned);
        if (own.height == 0) return mark(cells);
        if (cells.y < own.y) mark({cells.x, cells.y, cells.width, own.y - cells.y});
        if (const std::int64_t below = cells.y + cells.height - own.y - own.height; below > 0)
            mark({cells.x, own.y + own.height, cells.width, below});
        for_each_sector_in(own, [&](SectorKey key, const Rect& part) { mark_sector(key, part, mark); });
    });
}

void SparseStepper::mark_life(int reach) {
    mark_surroundings(reach, [&](SectorKey key, const Rect& cells, const auto& mark) {
        if (fills_empty_space(context_.rule)) return mark(cells);
        const Sector* sector = reader_.find_sector(*map_, key);
        if (sector == nullptr) return;
        sector->for_each_tile(
            cells, [&](TilePos pos, const Tile& tile) { mark(live_box_by(context_.kernel, pos, tile)); });
    });
}

void SparseStepper::mark_active() {
    mark_surroundings(0, [&](SectorKey key, const Rect& cells, const auto& mark) {
        const SectorNotes* notes = patch_->notes_on(key);
        if (notes == nullptr) notes = context_.change_map->find(key);
        if (notes == nullptr) return;
        const SmallRect near = SmallRect::of(cells);
        for (const SmallRect box : notes->active) {
            if (box.overlaps(near)) mark(box.in(key));
        }
    });
}

void SparseStepper::list_groups(int margin) {
    const int words = buffer_.words_of_bits();
    // With a spare word before them.
    std::array<Word, std::tuple_size_v<PatchBuffer::Bits> + 1> active, advanced;
    active[0] = active[words + 1] = advanced[0] = advanced[words + 1] = 0;
    std::copy_n(marks_.begin(), words, &active[1]);
    if (context_.note_changes)
        std::fill_n(marks_.begin(), words, 0);  // without tracking, nothing goes back to sleep
    for (int word = 0; word < words; ++word) advanced[word + 1] = spread(&active[word + 1]) & wanted_[word];
    for (int word = 0; word < words; ++word) active[word] = spread(&advanced[word + 1]);

    std::array<std::uint8_t, std::tuple_size_v<PatchBuffer::Bits>> busy_words;
    int count = 0;
    for (int word = 0; word < words; ++word) {
        busy_words[count] = static_cast<std::uint8_t>(word);
        count += active[word] != 0;
    }
    std::uint16_t* end = groups_.data();
    for (const int word : std::span(busy_words).first(count)) {
        buffer_.ask_for(word, active[word]);
        end = bit_places.append(end, static_cast<std::uint16_t>(64 * word), active[word]);
    }
    buffer_.fetch();
    group_count_ = end - groups_.data();

    buffer_.unmark_rim(grown(patch_->tiles, margin), wanted_);
}

void SparseStepper::sparse_step(int generations, int ahead) {
    list_groups(ahead + extra_margin());
    counts_[kernels::active][0] = counts_[kernels::active][2];  // as SparseResult says
    if (group_count_ > 0) step_listed(generations, ahead);
    for (int i = 0; i < generations; ++i) {
        for (int measure = 0; measure < context_.measures; ++measure)
            findings_.sector_counts.back().second.push_back(static_cast<std::uint32_t>(counts_[measure][i]));
    }
}

void SparseStepper::step_listed(int generations, int ahead) {
    kernels::SparseStep task = buffer_.sparse_step();
    task.only_counts = ahead < 0;
    task.generations = generations;
    task.groups = std::span(groups_).first(group_count_);
    if (ahead == 0) {
        if (changes_.size() < group_count_) changes_.resize(group_count_);
        task.changes = changes_.data();
    }
    const kernels::SparseResult result = context_.kernel.sparse_step(task, scratch_);
    buffer_.take_marks(marks_);
    for (int measure = 0; measure < context_.measures; ++measure) {
        for (int i = 0; i < sparse_depth; ++i) counts_[measure][i] += result.gains[measure][i];
    }
    note_activity(std::span(changes_).first(result.changes));
}

void SparseStepper::note_activity(std::span<const kernels::GroupChange> changes) {
    for (std::size_t first = 0, end = 0; first < changes.size(); first = end) {
        Word columns = changes[first].columns;
        for (++end; end < changes.size() && changes[end].group <= changes[end - 1].group + 3; ++end)
            columns |= changes[end].columns;
        const Point corner = buffer_.corner_of(static_cast<int>(changes[first].group));
        Rect box = box_of_bits(corner.x, corner.y, columns, 1);
        box.height =
            static_cast<std::int64_t>(changes[end - 1].group - changes[first].group + 1) * group_rows;
        patch_->note_active(box);
    }
}

}  // namespace life_hpc::detail
