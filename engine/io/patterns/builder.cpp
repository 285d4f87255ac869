#include "engine/io/patterns/builder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/band.hpp"
#include "engine/board/expansion.hpp"
#include "engine/board/states.hpp"
#include "engine/model/model.hpp"

namespace life_hpc::detail {
namespace {

/// The most text that a tile can need, which is 4096 lines of Life 1.06.
constexpr std::uint64_t text_per_tile = 128 << 10;

}  // namespace

PatternBuilder::PatternBuilder(TextInput& input, const ReadRequest& request)
    : input_(input), request_(request) {
    pattern_.rule = placement_.rule.value_or(Rule{});
}

void PatternBuilder::set_rule(std::string_view text, std::uint64_t line) {
    const std::size_t colon = text.find(':');
    const std::string_view name = trim(text.substr(0, colon));
    has_history_ = lower_case(name).ends_with("history");
    try {
        own_rule_ = name.empty() ? Rule{} : Rule::parse(name);
        pattern_.rule = placement_.rule.value_or(*own_rule_);
    } catch (const InputError& error) {
        if (!placement_.rule) input_.fail_at(line, "{}", error.message());
        warn(line, fmt::format("the file's rule {} is not supported; its cells are run under {}",
                               excerpt(name), pattern_.rule.to_string()));
    }
    try {
        layout_.grid = read_grid_suffix(colon == std::string_view::npos ? "" : text.substr(colon + 1));
    } catch (const InputError& error) {
        input_.fail_at(line, "{}", error.message());
    }
}

void PatternBuilder::set_generation(std::string_view digits, std::uint64_t line) {
    const std::optional<std::uint64_t> generation = read_whole(digits);
    if (!generation) input_.fail_at(line, "generation {} is not a whole number below 2^64", excerpt(digits));
    pattern_.generation = *generation;
}

void PatternBuilder::warn(std::uint64_t line, const Message& message) {
    constexpr std::size_t most_warnings = 10;
    if (warnings_.size() < most_warnings) warnings_.push_back(input_.locate(line, message));
}

int PatternBuilder::state_for(std::int64_t state, std::string_view name) {
    constexpr int history_boundary = 6;
    if (has_history_ && state < history_boundary) return static_cast<int>(state % 2);
    if (has_history_ && state == history_boundary)
        input_.fail("cell state {} of a History rule kills its neighbours, so the pattern is not two-state",
                    name);
    const int states = has_history_ ? 2 : rule().states();
    if (state < states) return static_cast<int>(state);
    if (states == 2)
        input_.fail("cell state {} is not two-state, as the rule {} is", name, rule().to_string());
    input_.fail("cell state {}{} is not one of the {} states of the rule {}", name,
                is_digit(name[0]) ? "" : fmt::format(", which is {},", state), states, rule().to_string());
}

bool PatternBuilder::sizes_board_by_input() const {
    return !placement_.size && !layout_.grid &&
           placement_.boundary.value_or(Boundary::open) != Boundary::open;
}

void PatternBuilder::begin(const std::optional<Extent>& extent) {
    const std::optional<Extent>& known = extent ? extent : request_.extent;
    layout_.is_board &= !layout_.grid && !layout_.position && !placement_.as_pattern;
    const bool has_own_board = layout_.is_board || sizes_board_by_input();
    board_comes_last_ = has_own_board && layout_.size_comes_last && !known;
    if (has_own_board && layout_.size_comes_last && known) layout_.header = known->drawn;
    board_comes_last_ ? void(pattern_.board = Board::open_plane()) : make_board();
    if (const auto origin =
            board_comes_last_ ? std::nullopt : origin_on(pattern_.board, layout_, placement_, known)) {
        if (const std::string cause = misfit(pattern_.board, extent ? extent->live : Rect{}, *origin);
            !cause.empty()) {
            input_.fail_at(0, "{}", cause);
        }
        aim_at_board(*origin);
    } else {
        target_ = &tiles_of(scratch_.emplace(Board::open_plane()));
        target_->set_states(rule().states());
        stored_ = request_.ranks.size() > 1 ? Rect{} : target_->area();
    }
}

void PatternBuilder::take_tree(Quadtree tree) {
    layout_.position = Point{};
    layout_.corner = Corner::of_live_cells;
    make_board();
    try {
        if (topology_of(pattern_.board).is_plane())
            return hold_at(pattern_.board, std::move(tree), placement_.at);
    } catch (const TooLargeError& error) {
        throw TooLargeError(input_.locate(0, error.message()));
    }
    const WideBox box = tree.live_box();
    if (!box.within(WideBox::of(grown(tiles_plane, 256 * max_side))))
        input_.fail_at(0, "too large: the pattern reaches far beyond the largest finite board");
    const Rect live = rect_of(box);
    begin(Extent{live, {}});
    if (live.width == 0) return;
    const auto area = [](const Rect& cells) {
        return static_cast<double>(cells.width) * static_cast<double>(cells.height);
    };
    const double share = area(intersect(live, stored_part())) / area(live);
    require_room(tree.count_squares() * share, tree.count_squares(sector_level) * share);
    for (int plane = 0; plane < target_->planes(); ++plane) {
        tree.for_each_tile(
            WideBox::of(stored_part()),
            [&](Point corner, const Tile& tile) {
                for (int row = 0; row < tile_side; ++row)
                    paint(corner.x, corner.y + row, tile.rows[row], plane);
            },
            plane);
    }
}

void PatternBuilder::make_board() {
    const Size own = layout_.header.value_or(Size{});
    try {
        if ((layout_.is_board || sizes_board_by_input()) && std::min(own.width, own.height) > 0) {
            layout_.grid = Topology(own, Boundary::torus);
            layout_.position.reset();
        }
        pattern_.board = empty_board(topology_for(layout_, placement_), request_.ranks);
        pattern_.board.set_states(rule().states());
    } catch (const InputError& error) {
        input_.fail_at(0, "{}", error.message());
    }
}

void PatternBuilder::aim_at_board(Point origin) {
    target_ = &tiles_of(pattern_.board);
    origin_ = origin;
    stored_ = own_band(*target_);
    last_sectors_ = {};
}

void PatternBuilder::require_room(double tiles, double sectors) {
    constexpr double usable_share = 0.75;
    // A pattern is loaded in order to be stepped, which takes further tiles wherever life borders on empty
    // space.
    const double stepped_tiles = std::min(2.5 * tiles, sectors * sector_side * sector_side);
    const double peak_tiles = std::max(stepped_tiles, scratch_ ? 2 * tiles : tiles);
    const double needed = peak_tiles * sizeof(Tile) + 3 * sectors * Sector::least_bytes;
    if (needed < too_small_to_check) return;
    if (!memory_)
        memory_ =
            static_cast<double>(available_memory("/", request_.ranks.size_on_this_machine())) * usable_share;
    if (needed > *memory_)
        throw TooLargeError(input_.locate(
            0, fmt::format("too large: the pattern needs {} of memory or more, and the limit here is {}",
                           format_bytes(needed), format_bytes(*memory_))));
}

void PatternBuilder::note_cells(const Rect& cells) {
    const Rect live = enclose(extent_.live, cells);
    if (live == extent_.live) return;
    // Cells with no corner may lie anywhere, so the scratch plane is centred on the first of them.
    if (scratch_ && layout_.corner != Corner::at_zero && extent_.live.width == 0) {
        origin_ = {Board::max_side / 2 - cells.x, Board::max_side / 2 - cells.y};
    }
    extent_.live = live;
    const Rect placed{cells.x + origin_.x, cells.y + origin_.y, cells.width, cells.height};
    const bool too_big = live.width > pattern_.board.width() || live.height > pattern_.board.height();
    if (first_line_off_target_ == 0 && (too_big || intersect(placed, target_->area()) != placed)) {
        // Reading goes on, storing nothing, so that the message can give the pattern's size.
        first_line_off_target_ = input_.line();
        stored_ = {};
    }
}

void PatternBuilder::paint(std::int64_t x, std::int64_t y, Word bits, int plane) {
    if (bits == 0) return;
    const int first = std::countr_zero(bits);
    if (plane == 0) note_cells({x + first, y, tile_side - std::countl_zero(bits) - first, 1});
    store(x + origin_.x, y + origin_.y, bits, plane);
}

void PatternBuilder::paint_run(std::int64_t x, std::int64_t y, std::int64_t length, int state) {
    note_cells({x, y, length, 1});
    const Rect run = intersect({x + origin_.x, y + origin_.y, length, 1}, stored_);
    require_room(static_cast<double>(run.width) / tile_side, static_cast<double>(run.width) / sector_cells);
    for (std::int64_t done = 0; done < run.width; done += tile_side) {
        for_each_bit(planes_of_state(state),
                     [&](int plane) { store(run.x + done, run.y, low_bits(run.width - done), plane); });
    }
}

void PatternBuilder::store(std::int64_t x, std::int64_t y, Word bits, int plane) {
    bits &= low_bits(stored_.x + stored_.width - x) & ~low_bits(stored_.x - x);
    if (bits == 0 || y < stored_.y || y >= stored_.y + stored_.height) {
        if (first_line_off_target_ == 0) input_.allow(text_per_tile / tile_side);  // another rank's cells
        return;
    }
    const int first = std::countr_zero(bits);
    x += first;
    bits >>= first;
    const TilePos pos = TilePos::of_cell(x, y);
    const auto shift = x % tile_side;
    store_word(pos, y % tile_side, bits << shift, plane);
    if (const Word spill = bits >> 1 >> (tile_side - 1 - shift))
        store_word({pos.x + 1, pos.y}, y % tile_side, spill, plane);
}

void PatternBuilder::store_word(TilePos pos, std::int64_t row, Word bits, int plane) {
    auto& [key, sector] = last_sectors_[plane];
    if (sector == nullptr || key != sector_of(pos)) {
        key = sector_of(pos);
        const auto [entry, is_new] = target_->plane(plane).sectors().try_emplace(key);
        sector = &entry->second;
        sectors_ += is_new ? 1 : 0;
    }
    Tile* tile = sector->find(pos);
    if (tile == nullptr) {
        require_room(++tiles_, sectors_);
        input_.allow(text_per_tile);
        tile = &target_->plane(plane).ensure(pos);
    }
    tile->rows[row] |= bits;
}

/// Where B0 has brought the background to life, a finite board holds the live cells and an endless one the
/// dead.
void PatternBuilder::convert_background(Point origin) {
    if (!own_rule_ || !fills_empty_space(pattern_.rule) ||
        !has_live_background(*own_rule_, pattern_.generation) ||
        holds_difference_ == topology_of(pattern_.board).endless())
        return;
    if (!holds_difference_ && (!layout_.grid || layout_.grid->endless())) return;
    TileMap& map = tiles_of(pattern_.board);
    const Rect cells =
        holds_difference_ ? own_band(map) : intersect(moved(layout_.grid->area(), origin), own_band(map));
    const auto tiles = static_cast<double>(tiles_in(cells));
    require_room(tiles, tiles / (sector_side * sector_side));
    invert(map, cells);
}

Pattern PatternBuilder::finish(std::string format) {
    input_.finish();
    if (placement_.alive && !asked_for_alive_)
        input_.fail_at(0, "`alive` is for drawings, matrices and images, and this is {}", format);
    if (board_comes_last_) {
        layout_.header = extent_.drawn;
        make_board();
    }
    const Point origin = scratch_ ? *origin_on(pattern_.board, layout_, placement_, extent_) : origin_;
    if (const std::string cause = misfit(pattern_.board, extent_.live, origin); !cause.empty())
        input_.fail_at(first_line_off_target_, "{}", cause);
    if (scratch_) {
        if (first_line_off_target_ != 0)
            input_.fail_at(first_line_off_target_, "too large: the cells lie too far apart to be moved");
        if (request_.ranks.size() > 1) throw MeasuredOnly{extent_};
        const Point shift{origin.x - origin_.x, origin.y - origin_.y};
        aim_at_board(origin);
        tiles_ = sectors_ = 0;
        for (int plane = 0; plane < target_->planes(); ++plane) {
            tiles_of(*scratch_).plane(plane).for_each_tile([&](TilePos pos, const Tile& tile) {
                for (int row = 0; row < tile_side; ++row)
                    store(pos.left() + shift.x, pos.top() + row + shift.y, tile.rows[row], plane);
            });
        }
    }
    convert_background(origin);
    pattern_.format = std::move(format);
    pattern_.notes = std::move(note_taker_.notes);
    if (note_taker_.is_full())
        warn(0, fmt::format("only the first {} MiB of its comments are kept", NoteTaker::most_bytes >> 20));
    pattern_.warnings.assign(warnings_.begin(), warnings_.end());
    if (request_.warn) std::ranges::for_each(warnings_, std::cref(request_.warn));
    return std::move(pattern_);
}

}  // namespace life_hpc::detail
