#include "engine/io/patterns/writer.hpp"

#include <array>

#include "engine/base/format.hpp"
#include "engine/base/leader_part.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/band.hpp"
#include "engine/io/patterns/remark.hpp"
#include "engine/io/patterns/row_writer.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// Golly looks for the position only in the first line.
std::string rle_header(const Model& model, const Rect& box, std::uint64_t generation, const Notes& notes) {
    const Rect middle = model.topology.centre({});
    const Point position = box.width == 0 ? Point{} : Point{box.x - middle.x, box.y - middle.y};
    return fmt::format("#CXRLE Pos={},{} Gen={}\n{}x = {}, y = {}, rule = {}\n", position.x, position.y,
                       generation, tagged_lines(notes), box.width, box.height, model.in_golly_notation());
}

/// Padded, as NumPy does it, so that the cells begin at a multiple of 64 bytes.
std::string npy_header(const Model& model, const Rect& area, std::uint64_t generation) {
    constexpr std::size_t prefix = 10;
    std::string fields = fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}",
                                     area.height, area.width);
    // Not every program takes a comment there, so only a pattern has one, which would else become a torus.
    if (model.topology.endless()) fields += " # " + remark_on(model, area, generation);
    const std::size_t length = divide_up(prefix + fields.size() + 1, 64) * 64 - prefix;
    return fmt::format("\x93NUMPY\x01{}{}{}{:<{}}\n", '\0', static_cast<char>(length),
                       static_cast<char>(length >> 8), fields, length - 1);
}

std::string netpbm_header(std::string_view kind, const Model& model, const Rect& area,
                          std::uint64_t generation) {
    const bool is_default = model.topology.boundary() == Boundary::torus && model.rule == Rule();
    return fmt::format("{}\n{}{} {}\n", kind,
                       is_default ? "" : "# " + remark_on(model, area, generation) + "\n", area.width,
                       area.height);
}

constexpr CellCoding plaintext_coding{.dead = '.', .alive = 'O', .line_ends = true};

Rect written_area(BoardFile kind, const Topology& topology, const Rect& live_box) {
    const Rect area = topology.shown(live_box);
    check_size_for(kind, {area.width, area.height});
    // An image cannot be of no pixels.
    return area.width == 0 && kind != BoardFile::cells ? topology.centre({1, 1}) : area;
}

/// Streams the tiles to the writer that the leader opens, given the live box.
template <class Open>
void write_tiles(const Board& band, const Open& open) {
    std::vector<Tile> planes(kernels::planes_for(band.states()));
    if (const Quadtree* tree = tree_of(band)) {
        const Topology& topology = topology_of(band);
        const std::unique_ptr<RowWriter> writer = open(topology.to_map(band.live_box()));
        tree->for_each_tile_by_rows([&](Point corner, Square node) {
            for (int plane = 0; plane < std::ssize(planes); ++plane)
                planes[plane] = tree->squares->tile(node, plane);
            writer->add(TilePos::of_cell(corner.x + topology.zero().x, corner.y + topology.zero().y), planes);
        });
        return writer->finish();
    }
    const Rect live_box = whole_live_box(tiles_of(band));
    LeaderPart leader(ranks_of(band));
    std::unique_ptr<RowWriter> writer;
    leader.attempt([&] { writer = open(live_box); });
    gather_tiles(tiles_of(band), live_box, [&](TilePos pos, const Tile& tile) {
        for (int plane = 0; plane < std::ssize(planes); ++plane)
            planes[plane] = plane == 0 ? tile : tiles_of(band).plane(plane).at(pos);
        leader.attempt([&] { writer->add(pos, planes); });
    });
    leader.conclude([&] { writer->finish(); });
}

/// A quadtree may stand for more cells than such a file could ever hold.
void check_tree_for(BoardFile kind, const Board& board, std::string_view name) {
    constexpr double most_tiles = 1 << 26;
    const Quadtree* tree = tree_of(board);
    if (!tree) return;
    try {
        const Rect box = board.live_box();
        check_size_for(kind, {box.width, box.height}, ".mc, .h5 or .png");
        if (!tree->live_box().within(WideBox::of(tiles_plane)))
            throw TooLargeError("too large: the pattern reaches over 2^30 cells from the middle");
        if (tree->count_squares() > most_tiles)
            throw TooLargeError("too large: the pattern has life in over 2^26 tiles");
    } catch (const TooLargeError& error) {
        throw TooLargeError(compose("cannot write {}: {}; .mc and .h5 can hold it", name, error.message()));
    } catch (const InputError& error) {
        refuse("cannot write {}: {}", name, error.message());
    }
}

/// A tree cannot be streamed, so the leader holds all of it.
void write_as_tree(const std::filesystem::path& path, const Board& band, const Model& model,
                   std::uint64_t generation, const Notes& notes) {
    LeaderPart leader(ranks_of(band));
    const bool is_shared = ranks_of(band).size() > 1;
    TileMap whole(model.topology);
    if (is_shared)
        gather_tiles(tiles_of(band), whole.area(), [&](TilePos pos, const Tile& tile) {
            leader.attempt([&] { whole.ensure(pos) = tile; });
        });
    leader.conclude([&] {
        Quadtree tree;
        tree.assign(is_shared ? whole : BoardAccess::map(band).current());
        tree.move_by(0, -1);
        write_macrocell(*file_output(path), tree, model, generation, notes);
    });
}

/// Golly's formats hold the difference from the background. Nothing if the board does too.
std::optional<Board> as_difference(const Board& board, const Rule& rule, std::uint64_t generation) {
    if (topology_of(board).endless() || !has_live_background(rule, generation)) return std::nullopt;
    return inverse_of(board);
}

template <class Open>
void write_rle(const Open& open, std::string_view name, const Board& cells, const Rule& rule,
               std::uint64_t generation, const Notes& notes) {
    check_has_states(cells, rule);
    const std::optional<Board> difference = as_difference(cells, rule, generation);
    const Board& board = difference ? *difference : cells;
    check_tree_for(BoardFile::rle, board, name);
    write_tiles(board, [&](const Rect& live_box) {
        return rle_writer(open(), rle_header(model_of(board, rule), live_box, generation, notes), live_box,
                          rule.states() > 2);
    });
}

constexpr std::array<std::pair<std::string_view, BoardFile>, 10> endings{{{".rle", BoardFile::rle},
                                                                          {".rle.gz", BoardFile::rle},
                                                                          {".mc", BoardFile::macrocell},
                                                                          {".mc.gz", BoardFile::macrocell},
                                                                          {".cells", BoardFile::cells},
                                                                          {".npy", BoardFile::npy},
                                                                          {".pbm", BoardFile::pbm},
                                                                          {".pgm", BoardFile::pgm},
                                                                          {".png", BoardFile::picture},
                                                                          {".h5", BoardFile::checkpoint}}};

}  // namespace

BoardFile board_file_kind(const std::filesystem::path& path) {
    for (const auto& [ending, kind] : endings) {
        if (lower_case(path.string()).ends_with(ending)) return kind;
    }
    return BoardFile::none;
}

BoardFile require_kind(const std::filesystem::path& path, BoardFile least) {
    if (board_file_kind(path) >= least) return board_file_kind(path);
    std::vector<std::string> known;
    for (const auto& [ending, kind] : endings) {
        if (kind >= least) known.emplace_back(ending);
    }
    refuse("cannot write {}: its name must end in {}", path.string(), one_of(known));
}

void check_holds_states(const std::filesystem::path& path, int states) {
    if (const BoardFile kind = board_file_kind(path);
        states > 2 && kind >= BoardFile::cells && kind != BoardFile::npy)
        refuse("cannot write {}: it holds two states, and the rule has {}; use .rle, .mc, .npy or .h5",
               path.string(), states);
}

void check_can_print(const Board& board) {
    constexpr int letters = 'X' - 'A' + 1;
    if (board.states() > letters + 1)
        refuse("`print` has letters for {} states, and the rule has {}: write .rle or .npy", letters + 1,
               board.states());
}

void check_size_for(BoardFile kind, Size size, std::string_view better) {
    if (kind < BoardFile::cells) return;
    const std::int64_t most_cells = kind == BoardFile::cells ? std::int64_t{1} << 32 : most_array_cells;
    if (size.height > 0 && size.width > most_cells / size.height)
        refuse("{}x{} cells are too many to write as rows: the limit is {}, so use {}", size.width,
               size.height, most_cells, better);
}

}  // namespace detail

void write_pattern(const std::filesystem::path& path, const Board& board, const Rule& rule,
                   std::uint64_t generation, const Notes& notes) {
    using namespace detail;
    const Model model = model_of(board, rule);
    const BoardFile kind = require_kind(path, BoardFile::rle);
    if (kind == BoardFile::rle)
        return write_rle([&] { return file_output(path); }, path.string(), board, rule, generation, notes);
    const bool has_states = rule.states() > 2;
    check_holds_states(path, rule.states());
    check_has_states(board, rule);
    if (kind == BoardFile::macrocell) {
        const std::optional<Board> difference = as_difference(board, rule, generation);
        return write_as_tree(path, difference ? *difference : board, model, generation, notes);
    }
    check_tree_for(kind, board, path.string());
    write_tiles(board, [&](const Rect& live_box) {
        const Rect area = written_area(kind, model.topology, live_box);
        const auto dense = [&](const std::string& header, const CellCoding& coding) {
            return dense_writer(file_output(path), header, area, coding);
        };
        if (kind == BoardFile::npy)
            return dense(npy_header(model, area, generation), {.has_states = has_states});
        if (kind == BoardFile::pbm)
            return dense(netpbm_header("P4", model, area, generation), {.packed = true});
        if (kind == BoardFile::pgm)
            return dense(netpbm_header("P5", model, area, generation) + "255\n", {.alive = '\xff'});
        return dense(fmt::format("{}!{}\n", plaintext_lines(notes), remark_on(model, area, generation, true)),
                     plaintext_coding);
    });
}

void print_rle(std::ostream& stream, const Board& board, const Rule& rule, std::uint64_t generation,
               const Notes& notes) {
    detail::write_rle([&] { return detail::stream_output(stream); }, "RLE", board, rule, generation, notes);
}

void print_rows(std::ostream& stream, const Board& board) {
    using namespace detail;
    check_tree_for(BoardFile::cells, board, "the rows");
    check_can_print(board);
    const CellCoding coding =
        board.states() > 2 ? CellCoding{.dead = '.', .alive = 'A', .line_ends = true, .has_states = true}
                           : plaintext_coding;
    write_tiles(board, [&](const Rect& live_box) {
        return dense_writer(stream_output(stream), "",
                            written_area(BoardFile::cells, topology_of(board), live_box), coding);
    });
}

}  // namespace life_hpc
