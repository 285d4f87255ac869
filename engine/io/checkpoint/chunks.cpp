#include "engine/io/checkpoint/chunks.hpp"

#include <cstring>
#include <optional>

#include "engine/base/format.hpp"
#include "engine/base/pipeline.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/band.hpp"
#include "engine/io/checkpoint/zlib_codec.hpp"

namespace life_hpc::detail {
namespace {

// A batch is the unit of work: a stack of chunks as tall as one of the tile map's sectors, so that its tiles
// lie together in memory, and are allocated in the order of stepping.
using Batch = std::span<ChunkEntry>;

/// Bounds the buffers, about 1 MiB a batch, on any number of cores.
constexpr std::size_t max_batches_in_flight = 64;

std::vector<Batch> sort_into_batches(std::vector<ChunkEntry>& entries) {
    const auto batch_of = [](const ChunkEntry& entry) {
        return std::pair{entry.row / sector_side, entry.column};
    };
    std::sort(entries.begin(), entries.end(), [&](const ChunkEntry& a, const ChunkEntry& b) {
        return std::pair{batch_of(a), a.row} < std::pair{batch_of(b), b.row};
    });
    entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
    std::vector<Batch> batches;
    for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
        while (end < entries.size() && batch_of(entries[end]) == batch_of(entries[first])) ++end;
        batches.emplace_back(&entries[first], end - first);
    }
    return batches;
}

/// Passes each batch through start and finish, in order and one at a time, and through work in between, in
/// parallel. Each is called with a Job, whose buffers serve one batch after another.
template <class Job, class Start, class Work, class Finish>
void run_jobs(const std::vector<Batch>& batches, int threads, Start start, Work work, Finish finish) {
    const std::size_t workers = resolve_threads(threads);
    std::vector<Job> jobs(std::min({batches.size(), 2 * workers, max_batches_in_flight}));
    if (jobs.empty()) return;
    std::size_t started = 0;
    const auto take = [&](std::size_t slot) {
        if (started == batches.size()) return false;
        jobs[slot].batch = batches[started++];
        start(jobs[slot]);
        return true;
    };
    run_pipeline(threads, {jobs.size(), take, [&](std::size_t slot) { work(jobs[slot]); },
                           [&](std::size_t slot) { finish(jobs[slot]); }});
}

/// What both directions keep for a batch.
struct Buffers {
    Batch batch;
    std::vector<Word> rows;            // cells, as the file has them
    std::vector<std::uint8_t> packed;  // the batch's chunks, compressed, end to end
    std::vector<std::size_t> ends;     // of each chunk in `packed`
    Totals totals;

    void clear() {
        packed.clear();
        ends.clear();
        totals = {};
    }
    std::span<const std::uint8_t> packed_chunk(std::size_t index) const {
        return {packed.data() + (index == 0 ? 0 : ends[index - 1]), packed.data() + ends[index]};
    }
};

TilePos tile_in(const ChunkEntry& entry, std::int64_t span, std::int64_t index) {
    return {static_cast<std::int32_t>(entry.column * span + index), static_cast<std::int32_t>(entry.row)};
}

class PackJob : public Buffers {
public:
    void pack(const TileMap& map) {
        const std::int64_t span = tiles_per_chunk(map.width());
        for (ChunkEntry& entry : batch) {
            rows.assign(span * tile_side, 0);
            for (std::int64_t index = 0; index < span; ++index) {
                const TilePos pos = tile_in(entry, span, index);
                const Tile* tile = map.find(pos);
                if (tile == nullptr) continue;
                for (int y = 0; y < tile_side; ++y) rows[y * span + index] = tile->rows[y];
                totals += totals_of(pos, *tile, map.plane_index());
                ++entry.live_tiles;
            }
            compressor_.append(std::as_bytes(std::span(rows)), packed);
            ends.push_back(packed.size());
        }
    }

private:
    Compressor compressor_;
};

class UnpackJob : public Buffers {
public:
    std::vector<std::pair<TilePos, Tile*>> tiles;
    Rect live_box;
    bool compressed = true;
    int plane = 0;

    /// With a pool, fills `tiles` from it; without one, measures `live_box`.
    void unpack(const Rect& area, TilePool* pool) {
        const std::int64_t span = tiles_per_chunk(area.width);
        const std::size_t chunk_words = span * tile_side;
        rows.resize(batch.size() * chunk_words);
        std::size_t listed_tiles = 0;
        for (std::size_t i = 0; i < batch.size(); ++i) {
            decompress(i, {&rows[i * chunk_words], chunk_words});
            listed_tiles += batch[i].live_tiles;
        }
        std::optional<TileStock> stock;
        if (pool != nullptr) stock.emplace(*pool, listed_tiles);
        tiles.clear();
        live_box = {};
        std::size_t found_tiles = 0;
        for (std::int64_t index = 0; index < span; ++index) {
            for (std::size_t i = 0; i < batch.size(); ++i) {
                Tile tile;
                for (int y = 0; y < tile_side; ++y) tile.rows[y] = rows[i * chunk_words + y * span + index];
                if (tile.empty()) continue;
                ++found_tiles;
                accept(tile_in(batch[i], span, index), tile, area, stock ? &*stock : nullptr);
            }
        }
        if (found_tiles != listed_tiles) throw BadData("its cells do not match its list of chunks");
    }

private:
    void decompress(std::size_t index, std::span<Word> into) {
        if (!compressed) {
            std::memcpy(into.data(), packed_chunk(index).data(), into.size_bytes());
        } else if (!decompressor_.fill(packed_chunk(index), std::as_writable_bytes(into))) {
            throw BadData(fmt::format("a chunk of cells at row {} does not decompress",
                                      std::int64_t{batch[index].row} * tile_side));
        }
    }

    void accept(TilePos pos, const Tile& tile, const Rect& area, TileStock* stock) {
        const bool at_edge = pos.left() + tile_side > area.width || pos.top() + tile_side > area.height;
        if (at_edge || stock == nullptr) {
            const Rect box = live_box_of(pos, tile);
            if (intersect(box, area) != box) throw BadData("it has live cells beyond the board's edge");
            if (stock == nullptr) live_box = enclose(live_box, box);
        }
        totals += totals_of(pos, tile, plane);
        if (stock != nullptr) *tiles.emplace_back(pos, stock->take()).second = tile;
    }

    Decompressor decompressor_;
};

/// May name a chunk more than once.
std::vector<ChunkEntry> chunks_with_life(const TileMap& map) {
    const std::int64_t span = tiles_per_chunk(map.width());
    std::vector<ChunkEntry> entries;
    for (const auto& [key, sector] : map.sectors()) {
        // A chunk is as wide as four sectors, or as the board, so this one lies in a single
        // column.
        const TilePos first = first_tile_of(key);
        unsigned rows_with_life = 0;
        sector.for_each_tile(key,
                             [&](TilePos pos, const Tile&) { rows_with_life |= 1U << (pos.y - first.y); });
        for (int row = 0; row < sector_side; ++row) {
            if ((rows_with_life >> row & 1) == 0) continue;
            entries.push_back(
                {static_cast<std::uint32_t>(first.y + row), static_cast<std::uint32_t>(first.x / span)});
        }
    }
    return entries;
}

}  // namespace

Totals pack_chunks(const TileMap& map, int threads, const ChunkSink& sink) {
    static_assert(tiles_per_chunk(Board::max_side) % sector_side == 0);
    std::vector<ChunkEntry> entries = chunks_with_life(map);
    Totals totals;
    run_jobs<PackJob>(
        sort_into_batches(entries), threads, [](PackJob& job) { job.clear(); },
        [&](PackJob& job) { job.pack(map); },
        [&](const PackJob& job) {
            for (std::size_t i = 0; i < job.batch.size(); ++i) sink(job.batch[i], job.packed_chunk(i));
            totals += job.totals;
        });
    return totals;
}

Totals gather_chunks(const TileMap& band, int threads, const ChunkSink& sink) {
    Totals totals;
    std::vector<std::uint8_t> buffer;
    const auto produce = [&](const Communicator::Receiver& send) {
        totals = pack_chunks(band, threads, [&](const ChunkEntry& entry, Communicator::Bytes bytes) {
            buffer.clear();
            append_to(buffer, entry);
            buffer.insert(buffer.end(), bytes.begin(), bytes.end());
            send(buffer);
        });
    };
    band.ranks().gather(Communicator::Order::any, produce, [&](Communicator::Bytes message) {
        const auto entry = take_from<ChunkEntry>(message);
        sink(entry, message);
    });
    return sum_over(band.ranks(), totals);
}

Unpacked unpack_chunks(std::vector<ChunkEntry> entries, const Rect& area, int plane, TileMap* map,
                       int threads, const ChunkSource& source, bool compressed) {
    Unpacked result;
    run_jobs<UnpackJob>(
        sort_into_batches(entries), threads,
        [&](UnpackJob& job) {
            job.clear();
            job.compressed = compressed;
            job.plane = plane;
            for (const ChunkEntry& entry : job.batch) {
                source(entry, job.packed);
                job.ends.push_back(job.packed.size());
            }
        },
        [&](UnpackJob& job) { job.unpack(area, map != nullptr ? &map->pool() : nullptr); },
        [&](const UnpackJob& job) {
            for (const auto& [pos, tile] : job.tiles) {
                map->sectors()[sector_of(pos)].make_slot(pos) = tile;
            }
            result.totals += job.totals;
            result.live_box = enclose(result.live_box, job.live_box);
        });
    return result;
}

}  // namespace life_hpc::detail
