#include "engine/io/patterns/writer.hpp"

#include <array>

#include "engine/base/format.hpp"
#include "engine/board/band.hpp"
#include "engine/io/patterns/row_writer.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc {
namespace detail {
namespace {

std::string rule_with_grid(const Topology& topology, const Rule& rule) {
    if (topology.endless()) return rule.to_string();
    return fmt::format("{}:{}{},{}", rule.to_string(), topology.wraps() ? 'T' : 'P', topology.size().width,
                       topology.size().height);
}

std::string rle_header(const Topology& topology, const Rect& box, const Rule& rule,
                       std::uint64_t generation) {
    const Rect middle = topology.centre({});
    const Point position = box.width == 0 ? Point{} : Point{box.x - middle.x, box.y - middle.y};
    return fmt::format("#CXRLE Pos={},{} Gen={}\nx = {}, y = {}, rule = {}\n", position.x, position.y,
                       generation, box.width, box.height, rule_with_grid(topology, rule));
}

/// Padded, as NumPy does it, so that the cells begin at a multiple of 64 bytes.
std::string npy_header(const Rect& area) {
    constexpr std::size_t length = 118;
    const std::string fields = fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}",
                                           area.height, area.width);
    return fmt::format("\x93NUMPY\x01{0}{1}{0}{2:<{3}}\n", '\0', static_cast<char>(length), fields,
                       length - 1);
}

constexpr CellCoding plaintext_coding{.dead = '.', .alive = 'O', .line_ends = true};

Rect written_area(PatternFile kind, const Topology& topology, const Rect& live_box) {
    const Rect area = topology.shown(live_box);
    check_size_for(kind, {area.width, area.height});
    // An image cannot be of no pixels.
    return area.width == 0 && kind != PatternFile::cells ? Rect{0, 0, 1, 1} : area;
}

/// Gives the leader all processes' tiles, in reading order.
template <class Take>
void gather_tiles(const Board& band, Communicator& ranks, LeaderPart& leader, const Take& take) {
    const auto produce = [&](const Communicator::Receiver& send) {
        std::vector<std::uint8_t> message;
        for (const auto& [pos, tile] : tiles_of(band).tiles_in_reading_order()) {
            message.clear();
            append_to(message, pos);
            append_to(message, *tile);
            send(message);
        }
    };
    ranks.gather(Communicator::Order::by_rank, produce, [&](Communicator::Bytes message) {
        const auto pos = take_from<TilePos>(message);
        leader.attempt([&] { take(pos, take_from<Tile>(message)); });
    });
}

/// Streams them to the writer that the leader opens, given the live box.
template <class Open>
void write_tiles(const Board& band, Communicator& ranks, const Open& open) {
    const Rect live_box = live_box_over(ranks, tiles_of(band));
    LeaderPart leader(ranks);
    std::unique_ptr<RowWriter> writer;
    leader.attempt([&] { writer = open(live_box); });
    gather_tiles(band, ranks, leader, [&](TilePos pos, const Tile& tile) { writer->add(pos, tile); });
    leader.conclude([&] { writer->finish(); });
}

/// Makes the tiles of a board that is a quadtree, unless such a file could not hold them.
void expand_for(PatternFile kind, const Board& board, std::string_view name) {
    if (!tree_of(board)) return;
    try {
        const Rect box = board.live_box();
        check_size_for(kind, {box.width, box.height}, ".mc, .h5 or .png");
        tiles_of(board);
    } catch (const TooLargeError& error) {
        throw TooLargeError(fmt::format("cannot write {}: {}; .mc and .h5 can hold it", name, error.what()));
    } catch (const InputError& error) {
        refuse("cannot write {}: {}", name, error.what());
    }
}

/// A tree cannot be streamed, so the leader holds all of it.
void write_as_tree(const std::filesystem::path& path, const Board& band, const Rule& rule,
                   std::uint64_t generation, Communicator& ranks) {
    LeaderPart leader(ranks);
    TileMap whole(topology_of(band));
    if (ranks.size() > 1)
        gather_tiles(band, ranks, leader, [&](TilePos pos, const Tile& tile) { whole.ensure(pos) = tile; });
    leader.conclude([&] {
        Quadtree tree;
        tree.assign(ranks.size() > 1 ? whole : BoardAccess::map(band).current());
        tree.move_by(0, -1);
        write_macrocell(*(has_extension(path, ".gz") ? gzip_output(path) : file_output(path)), tree,
                        rule_with_grid(topology_of(band), rule), generation);
    });
}

}  // namespace

PatternFile pattern_file_kind(const std::filesystem::path& path) {
    constexpr std::array<std::pair<std::string_view, PatternFile>, 8> endings{
        {{".rle", PatternFile::rle},
         {".rle.gz", PatternFile::gzipped_rle},
         {".mc", PatternFile::macrocell},
         {".mc.gz", PatternFile::gzipped_macrocell},
         {".cells", PatternFile::cells},
         {".npy", PatternFile::npy},
         {".pbm", PatternFile::pbm},
         {".pgm", PatternFile::pgm}}};
    const std::string name = lower_case(path.string());
    for (const auto& [ending, kind] : endings) {
        if (name.ends_with(ending)) return kind;
    }
    return PatternFile::none;
}

void check_size_for(PatternFile kind, Size size, std::string_view better) {
    if (kind < PatternFile::cells) return;
    const std::int64_t most_cells = kind == PatternFile::cells ? std::int64_t{1} << 32 : most_array_cells;
    if (size.height > 0 && size.width > most_cells / size.height)
        refuse("{}x{} cells are too many to write as rows: the limit is {}, so use {}", size.width,
               size.height, most_cells, better);
}

void write_pattern(const std::filesystem::path& path, const Board& band, const Rule& rule,
                   std::uint64_t generation, Communicator& ranks) {
    const PatternFile kind = pattern_file_kind(path);
    if (kind == PatternFile::none)
        refuse(
            "cannot write {}: a pattern file ends in .rle, .rle.gz, .mc, .mc.gz, .cells, .npy, .pbm or .pgm",
            path.string());
    if (is_macrocell(kind)) return write_as_tree(path, band, rule, generation, ranks);
    const Topology& topology = topology_of(band);
    expand_for(kind, band, path.string());
    write_tiles(band, ranks, [&](const Rect& live_box) {
        if (kind < PatternFile::cells) {
            return rle_writer(kind == PatternFile::rle ? file_output(path) : gzip_output(path),
                              rle_header(topology, live_box, rule, generation), live_box);
        }
        const Rect area = written_area(kind, topology, live_box);
        const auto dense = [&](const std::string& header, const CellCoding& coding) {
            return dense_writer(file_output(path), header, area, coding);
        };
        if (kind == PatternFile::npy) return dense(npy_header(area), {});
        if (kind == PatternFile::pbm)
            return dense(fmt::format("P4\n{} {}\n", area.width, area.height), {.packed = true});
        if (kind == PatternFile::pgm)
            return dense(fmt::format("P5\n{} {}\n255\n", area.width, area.height), {.alive = '\xff'});
        return dense(fmt::format("!Generation {} of {}\n", generation, rule_with_grid(topology, rule)),
                     plaintext_coding);
    });
}

void print_rows(std::ostream& stream, const Board& band, Communicator& ranks) {
    expand_for(PatternFile::cells, band, "the rows");
    write_tiles(band, ranks, [&](const Rect& live_box) {
        return dense_writer(stream_output(stream), "",
                            written_area(PatternFile::cells, topology_of(band), live_box), plaintext_coding);
    });
}

}  // namespace detail

void write_pattern(const std::filesystem::path& path, const Board& board, const Rule& rule,
                   std::uint64_t generation) {
    detail::write_pattern(path, board, rule, generation, detail::Communicator::alone());
}

void print_rows(std::ostream& stream, const Board& board) {
    detail::print_rows(stream, board, detail::Communicator::alone());
}

}  // namespace life_hpc
