#include "engine/job/frame_recorder.hpp"

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/framing.hpp"

namespace life_hpc::detail {

Rect framed_cells(const JobPlan& plan, const Board& board, const Communicator& ranks) {
    if (!plan.view.cells && topology_of(board).endless())
        throw InputError("--frames on the open plane needs a --view, since all frames have one size");
    const Rect cells = frame_picture(board, {}, plan.view).cells;
    if (std::max(cells.width, cells.height) > max_side || cells.width > most_array_cells / cells.height)
        refuse("{}x{} cells are too many for --frames: the limit is {}, so choose a --view", cells.width,
               cells.height, most_array_cells);
    // The leader copies a view, and that is no more than its share of all tiles with life.
    if (cells != topology_of(board).area()) {
        const double own = tree_of(board) ? tree_of(board)->count_squares()
                                          : static_cast<double>(tiles_of(board).tile_count());
        const double tiles = std::min<double>(tiles_in(cells), own * ranks.size());
        if (ranks.leads()) require_memory(tiles * sizeof(Tile), "the --view of --frames");
    }
    return cells;
}

FrameRecorder::FrameRecorder(const JobPlan& plan, const RunState& run, JobStart& start)
    : run_(run),
      cells_(framed_cells(plan, run.universe.board(), run.ranks())),
      due_{.every = plan.frames_every.value_or(1), .first = run.origin.generation},
      leader_(run.ranks()) {
    if (start.continues) last_ = run.universe.generation();
    if (!run.ranks().leads()) return;
    const Topology& topology = topology_of(run.universe.board());
    file_.emplace(*plan.frames,
                  FramesHeader{topology.to_user(cells_), run.universe.setup().rule, topology.boundary()},
                  due_, plan.checkpoint.has_value());
    last_ ? file_->resume(start.arrays[frames_array], *last_) : file_->start();
}

void FrameRecorder::record_if_due() {
    if (!last_ || (run_.universe.generation() > *last_ && run_.universe.generation() >= next_due())) record();
}

std::vector<std::uint64_t> FrameRecorder::state() {
    return file_ ? file_->state(run_.universe.generation()) : std::vector<std::uint64_t>();
}

void FrameRecorder::finish() {
    const std::uint64_t generation = run_.universe.generation();
    leader_.attempt([&] { file_->rewind(generation); });
    if (!last_ || !due_.includes(generation) || generation > *last_) record();
    leader_.conclude([] {});
    LeaderPart(run_.ranks()).conclude([&] { file_->finish(); });  // apart, so that it can be tried again
}

void FrameRecorder::record() {
    last_ = run_.universe.generation();
    const Board& board = run_.universe.board();
    const ChunkSink add = [&](const ChunkEntry& entry, Communicator::Bytes bytes) {
        leader_.attempt([&] { file_->add_chunk(entry, bytes); });
    };
    leader_.together([&] {
        if (cells_ == topology_of(board).area()) {
            gather_chunks(tiles_of(board), run_.threads(), run_.ranks(), add);
        } else {
            pack_chunks(tiles_of(gather_view()), run_.threads(), add);
        }
    });
    leader_.conclude([&] { file_->end_frame(*last_); });
}

/// On the leader: the view's corner need not be a chunk's, so the ranks cannot pack their own parts.
Board FrameRecorder::gather_view() const {
    Board view(cells_.width, cells_.height);
    const auto paste = [&](Point corner, const Tile& tile) {
        const Rect part = intersect(cells_, {corner.x, corner.y, tile_side, tile_side});
        for (std::int64_t y = part.y; y < part.y + part.height; ++y) {
            if (const Word bits = tile.rows[y - corner.y] >> (part.x - corner.x) & low_bits(part.width))
                tiles_of(view).set_bits(part.x - cells_.x, y - cells_.y, bits);
        }
    };
    if (const Quadtree* tree = tree_of(run_.universe.board())) {
        tree->for_each_tile(WideBox::of(moved(cells_, {tiles_plane.x, tiles_plane.y})),
                            [&](Point corner, const Tile& tile) {
                                paste({corner.x - tiles_plane.x, corner.y - tiles_plane.y}, tile);
                            });
        return view;
    }
    const auto produce = [&](const Communicator::Receiver& send) {
        std::vector<std::uint8_t> message;
        for (const auto& [key, sector] : tiles_of(run_.universe.board()).sectors()) {
            const TilePos first = first_tile_of(key);
            if (intersect(cells_, {first.left(), first.top(), sector_cells, sector_cells}).width == 0)
                continue;
            sector.for_each_tile(key, [&](TilePos pos, const Tile& tile) {
                if (intersect(cells_, cells_of(pos)).width == 0) return;
                message.clear();
                append_to(message, pos);
                append_to(message, tile);
                send(message);
            });
        }
    };
    run_.ranks().gather(Communicator::Order::any, produce, [&](Communicator::Bytes message) {
        const auto pos = take_from<TilePos>(message);
        paste({pos.left(), pos.top()}, take_from<Tile>(message));
    });
    return view;
}

}  // namespace life_hpc::detail
