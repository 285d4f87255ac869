// A program written against release 1.0, which uses every declaration of its headers. It must build against
// each later installed library, and pass, without a change. Its argument is tests/fixtures.
#include <life_hpc/board.hpp>
#include <life_hpc/checkpoint.hpp>
#include <life_hpc/error.hpp>
#include <life_hpc/patterns.hpp>
#include <life_hpc/pictures.hpp>
#include <life_hpc/rule.hpp>
#include <life_hpc/simulation.hpp>

#include <iostream>
#include <sstream>
#include <type_traits>
#include <utility>

using namespace life_hpc;

namespace {

int failures = 0;

void expect(bool holds, int line) {
    if (holds) return;
    std::cerr << __FILE__ << ':' << line << ": a promise is broken\n";
    ++failures;
}
#define EXPECT(...) expect((__VA_ARGS__), __LINE__)

template <class Expected, class Action>
bool throws(const Action& action) {
    try {
        action();
    } catch (const Expected&) {
        return true;
    }
    return false;
}

template <class... Types>
constexpr bool move_safely = ((std::is_nothrow_move_constructible_v<Types> &&
                               std::is_nothrow_move_assignable_v<Types>)&&...);
static_assert(move_safely<Board, Simulation, Animation>);
static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, InputError> &&
              std::is_base_of_v<Error, ResourceError>);
static_assert(!std::is_convertible_v<Board, Simulation>);
static_assert(Board::max_side == 2147483648 && View::max_image_size == 16384);

Board glider_on(Board board) {
    for (const Point cell : {Point{1, 0}, Point{2, 1}, Point{0, 2}, Point{1, 2}, Point{.x = 2, .y = 2}})
        board.set(cell.x, cell.y);
    return board;
}

void use_boards() {
    EXPECT(parse_boundary("toroidal") == Boundary::torus && parse_boundary("bounded") == Boundary::dead);
    EXPECT(to_string(Boundary::open) == "open");
    EXPECT(Point{1, 2} != Point{} && Size{.width = 1, .height = 2} == Size{1, 2});
    EXPECT(Soup{} == Soup{.density = 0.5, .seed = 1});

    Board board(7, 5);
    EXPECT(board.width() == 7 && board.height() == 5 && board.boundary() == Boundary::torus);
    EXPECT(board.area() == Rect{.x = 0, .y = 0, .width = 7, .height = 5});
    board.set(3, 4);
    board.set(4, 4, true);
    Board copy(board);
    board.set(3, 4, false);
    EXPECT(copy.get(3, 4) && !board.get(3, 4) && copy != board && copy.population() == 2);
    copy = board;
    EXPECT(copy == board && copy.live_box() == Rect{4, 4, 1, 1});
    board = Board::open_plane();
    EXPECT(board.area().x == -Board::max_side / 2);
    EXPECT(Board::random(200, 100).digest() == 0x20b8a3523046f830);
    EXPECT(Board::random(200, 100, Boundary::dead, {0.37, 42}, 2).digest() == 0x0449419a6db6c735);
    EXPECT(throws<InputError>([] { Board(0, 1, Boundary::dead); }));
    EXPECT(throws<Error>([&] { copy.get(7, 0); }));
}

void use_rules() {
    const Rule high_life = Rule::from_masks(0b1001000, 0b1100);
    EXPECT(high_life == Rule::parse("23/36") && high_life != Rule() && Rule().to_string() == "B3/S23");
    EXPECT(high_life.birth_mask() == 0b1001000 && high_life.survival_mask() == 0b1100);
    EXPECT(high_life.next_state(false, 6) && !high_life.next_state(true, 6));
}

void use_simulations() {
    EXPECT(available_kernels().back() == "reference");
    const Options options{.threads = 3, .kernel = "reference", .tracking = false};
    Simulation first(glider_on(Board(20, 20)), Rule(), options, 7);
    EXPECT(first.threads() == 3 && first.kernel() == "reference" && first.rule() == Rule());

    // This reference follows the simulation through every change, and through a move.
    const Board& kept = first.board();
    first.advance(4);
    EXPECT(first.generation() == 11 && kept.live_box() == Rect{1, 1, 3, 3});
    Simulation moved(std::move(first));
    EXPECT(moved.advance_until_stable(79) == std::nullopt && moved.generation() == 90);
    const std::optional<Cycle> cycle = moved.advance_until_stable();
    EXPECT(cycle == Cycle{.settled_at = 90, .period = 80} && moved.generation() == 170);
    moved.advance(1);
    EXPECT(&kept == &moved.board() && kept.live_box() == Rect{1, 1, 3, 3});
    moved.set(10, 10);
    EXPECT(kept.population() == 6);
    moved.set(10, 10, false);
    EXPECT(kept.population() == 5);

    moved = Simulation(glider_on(Board::open_plane()));
    EXPECT(moved.advance_sampling(2) == std::vector{Sample{1, 5}, Sample{.generation = 2, .population = 5}});
    const Sampling sampling{.every = 10, .logarithmic = false, .first = 3};
    EXPECT(sampling.next_after(3) == 13 && Sampling{1, true, 0}.next_after(10) == 13);
    EXPECT(moved.advance_sampling(20, sampling) == std::vector<Sample>{{3, 5}, {13, 5}});
    EXPECT(moved.awake_share() > 0 && moved.awake_share() < 1e-9 && !moved.reached_edge());
}

void use_patterns() {
    const Placement placement{
        .size = Size{4, 3}, .boundary = Boundary::dead, .rule = Rule::parse("B36/S23"), .at = Point{0, 0}};
    std::istringstream text("bo$2bo$3o");
    const Pattern pattern = read_pattern(text, "text", placement);
    EXPECT(pattern.board == glider_on(Board(4, 3, Boundary::dead)) && pattern.rule == placement.rule);
    EXPECT(pattern.generation == 0 && pattern.format == "RLE" && pattern.warnings.size() == 1);

    write_pattern("plain.rle", pattern.board);
    write_pattern("full.rle.gz", pattern.board, pattern.rule, 12);
    EXPECT(read_pattern("plain.rle").board == pattern.board);
    EXPECT(read_pattern("full.rle.gz", Placement{}).generation == 12);
    std::ostringstream rows;
    print_rows(rows, pattern.board);
    EXPECT(rows.str() == ".O..\n..O.\nOOO.\n");
    std::ostream closed(nullptr);
    EXPECT(throws<ResourceError>([&] { print_rows(closed, pattern.board); }));
}

void use_pictures() {
    const Board board = glider_on(Board(9, 9));
    const View view{.cells = Rect{0, 0, 4, 4}, .image_size = 16};
    write_png("large.png", board);
    write_png("small.png", board, view, 1);
    EXPECT(std::filesystem::file_size("small.png") < std::filesystem::file_size("large.png"));

    Animation first("kept.gif", view, 1);
    first.add_frame(board);
    Animation second("dropped.gif");
    second = Animation(std::move(first));
    second.finish();
    EXPECT(std::filesystem::exists("kept.gif") && !std::filesystem::exists("dropped.gif"));
}

void use_checkpoints(const std::filesystem::path& fixtures) {
    const Board board = Board::random(70, 66);
    const Origin origin{
        .soup = Soup{}, .soup_width = 70, .soup_height = 66, .input = "", .generation = 2, .digest = 3};
    save_checkpoint("plain.h5", board, Rule(), 5);
    save_checkpoint("full.h5", board, Rule(), 5, origin, 1);
    EXPECT(is_checkpoint("plain.h5") && !is_checkpoint("plain.rle"));
    EXPECT(load_checkpoint("plain.h5").origin == Origin{});
    const auto [cells, rule, generation, began] = load_checkpoint("full.h5", 1);
    EXPECT(cells == board && rule == Rule() && generation == 5 && began == origin);

    const Checkpoint stored = load_checkpoint(fixtures / "release-1.0/open.h5");
    EXPECT(stored.board.digest() == 0xca4f04376a109f0e && stored.rule == Rule() && stored.generation == 600);
    EXPECT(stored.origin.input == "acorn.rle" && stored.origin.generation == 100);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    use_boards();
    use_rules();
    use_simulations();
    use_patterns();
    use_pictures();
    use_checkpoints(argv[1]);
    return failures == 0 ? 0 : 1;
}
