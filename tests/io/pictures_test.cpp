#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/board/tile.hpp"
#include "engine/io/pictures/shading.hpp"
#include "life_hpc/error.hpp"
#include "life_hpc/pictures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gif_player.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/objects.hpp"

namespace life_hpc::test {
namespace {

using detail::dead_shade;
using detail::live_shade;

constexpr std::int64_t middle = Board::max_side / 2;

/// The PNG of a board, decoded to grey levels.
Raster photograph(const Board& board, const View& view = {}) {
    const TempDir dir;
    write_png(dir / "a.png", board, view, 2);
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    EXPECT_TRUE(png_image_begin_read_from_file(&image, (dir / "a.png").c_str()));
    image.format = PNG_FORMAT_GRAY;
    Raster picture{{image.width, image.height}, std::vector<std::uint8_t>(PNG_IMAGE_SIZE(image))};
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr));
    return picture;
}

TEST(Counts, MatchACellByCellCount) {
    for (const double density : {0.01, 0.6, 1.0}) {
        const Board board = Board::random(300, 200, Boundary::torus, {density, 2});
        for (const Rect cells : {Rect{0, 0, 300, 200}, Rect{61, 3, 70, 131}, Rect{-20, 150, 100, 100}}) {
            for (const Size size : {Size{1, 1}, Size{7, 3}, Size{50, 77}, Size{300, 200}, Size{333, 40}}) {
                const auto span = [](std::int64_t pixel, std::int64_t pixels, std::int64_t first,
                                     std::int64_t length, std::int64_t edge) {
                    const std::int64_t from = first + pixel * length / pixels;
                    const std::int64_t to = std::max(from + 1, first + (pixel + 1) * length / pixels);
                    return std::pair{std::max<std::int64_t>(from, 0), std::min(to, edge)};
                };
                std::vector<std::uint64_t> expected(size.width * size.height);
                for (std::int64_t pixel = 0; pixel < size.width * size.height; ++pixel) {
                    const auto [left, right] =
                        span(pixel % size.width, size.width, cells.x, cells.width, 300);
                    const auto [top, bottom] =
                        span(pixel / size.width, size.height, cells.y, cells.height, 200);
                    for (std::int64_t y = top; y < bottom; ++y) {
                        for (std::int64_t x = left; x < right; ++x)
                            expected[pixel] += board.get(x, y) ? 1 : 0;
                    }
                }
                EXPECT_TRUE(detail::count_cells(board, cells, size, 1).counts == expected)
                    << size.width << " " << cells.x;
            }
        }
    }
}

TEST(Counts, DoNotDependOnTheThreads) {
    const Board board = Board::random(5000, 5000);
    const auto counts = detail::count_cells(board, {0, 0, 5000, 5000}, {97, 101}, 3).counts;
    EXPECT_TRUE(counts == detail::count_cells(board, {0, 0, 5000, 5000}, {97, 101}, 1).counts);
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}), board.population());
}

TEST(Png, EnlargesCellsCrisply) {
    const Board board = Board::random(90, 400);
    const Raster picture = photograph(board, {.cells = Rect{20, 10, 100, 300}, .image_size = 1000});
    ASSERT_EQ(picture.size, (Size{70 * 3, 300 * 3}));
    for (std::int64_t i = 0; i < std::ssize(picture.pixels); ++i) {
        const bool alive = board.get(20 + i % 210 / 3, 10 + i / 210 / 3);
        ASSERT_TRUE(alive ? picture.pixels[i] > 220 : picture.pixels[i] < 30) << i;
    }
}

TEST(Png, ShowsTheLiveBoxOfTheOpenPlane) {
    Board plane = Board::open_plane();
    EXPECT_EQ(photograph(plane, {.image_size = 8}).size, (Size{8, 8}));
    draw(plane, -1, -1, {"O..O", ".OO."});
    const Raster picture = photograph(plane, {.image_size = 4});
    std::string seen;
    for (const std::uint8_t grey : picture.pixels) seen += grey > 128 ? 'O' : '.';
    EXPECT_EQ(seen, "O..O.OO.");
}

TEST(Png, ShowsALoneGliderOnAHugeBoard) {
    Board board(Board::max_side, Board::max_side / 2);
    draw(board, Board::max_side / 4 + 9, Board::max_side / 8 + 9, glider);
    const Raster picture = photograph(board);
    ASSERT_EQ(picture.size, (Size{1024, 512}));
    EXPECT_GT(picture.pixels[128 * 1024 + 256], 220);
    EXPECT_EQ(std::count_if(picture.pixels.begin(), picture.pixels.end(), [](int grey) { return grey > 60; }),
              7 * 7);
}

TEST(Png, ShowsAGliderBesideASoupAndStructureWithinIt) {
    Board board = Board::random(2048, 2048, Boundary::open);
    const Rect soup = board.live_box();
    const Raster alone = photograph(board, {.image_size = 16});
    const auto [darkest, lightest] = std::minmax_element(alone.pixels.begin(), alone.pixels.end());
    EXPECT_GT(*lightest - *darkest, 100);
    EXPECT_GT(std::set(alone.pixels.begin(), alone.pixels.end()).size(), 15U);

    draw(board, soup.x + 4093, soup.y + 4093, glider);
    EXPECT_GT(photograph(board, {.image_size = 64}).pixels.back(), 90);
}

TEST(Png, ShowsAnEvenBoardEvenlyAtAnyScale) {
    const Raster picture =
        photograph(Board::random(1000, 700, Boundary::torus, {1.0, 1}), {.image_size = 300});
    EXPECT_EQ(picture.size, (Size{300, 210}));
    EXPECT_EQ(std::set(picture.pixels.begin(), picture.pixels.end()).size(), 1U);
}

TEST(Png, RefusesAnUnusableViewAndWritesNothing) {
    const TempDir dir;
    for (const View& view : {View{.image_size = 0}, View{.image_size = 16385}, View{Rect{0, 0, 0, 5}},
                             View{Rect{10, 0, 5, 5}}, View{Rect{INT64_MAX, 0, 5, 5}}}) {
        EXPECT_THROW(write_png(dir / "a.png", Board(10, 10), view), InputError);
    }
    EXPECT_TRUE(dir.names().empty());
}

Raster frame_of(const Board& board) {
    std::optional<Rect> window;
    return detail::render(board, detail::frame_moving_picture(board, {}, {.image_size = 300}, window), 0);
}

TEST(Gif, LoopsOverEveryFrame) {
    const TempDir dir;
    std::vector<Board> boards;
    for (const std::uint64_t seed : {1, 2, 3})
        boards.push_back(Board::random(150, 100, Boundary::torus, {0.5, seed}));
    boards.push_back(boards.back());
    boards.back().set(70, 30, !boards.back().get(70, 30));
    GifWriter animation(dir / "a.gif", detail::palette(), 8);
    for (const Board& board : boards) animation.add_frame(frame_of(board));
    EXPECT_THROW(animation.add_frame(frame_of(Board(9, 9))), InputError);
    EXPECT_FALSE(std::filesystem::exists(dir / "a.gif"));
    animation.finish();
    EXPECT_THROW(animation.add_frame(frame_of(boards[0])), InputError);

    const std::string gif = read_file(dir / "a.gif");
    EXPECT_NE(gif.find(std::string("NETSCAPE2.0\3\1\0\0", 15)), std::string::npos);
    const std::vector<GifFrame> frames = play_gif(dir / "a.gif");
    ASSERT_EQ(frames.size(), boards.size());
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        ASSERT_EQ((Size{frames[frame].width, frames[frame].height}), (Size{300, 200}));
        for (int i = 0; i < 300 * 200; ++i) {
            ASSERT_EQ(frames[frame].indices[i],
                      boards[frame].get(i % 300 / 2, i / 300 / 2) ? live_shade : dead_shade);
        }
    }
}

TEST(Gif, LeavesNoFileUnlessFinished) {
    const TempDir dir;
    GifWriter(dir / "a.gif", detail::palette(), 8).add_frame(frame_of(Board(5, 5)));
    EXPECT_THROW(GifWriter(dir / "b.gif", detail::palette(), 8).finish(), InputError);
    EXPECT_THROW(GifWriter(dir / "missing/c.gif", detail::palette(), 8), InputError);
    EXPECT_TRUE(dir.names().empty());
}

TEST(Gif, OfYourOwnColoursKeepsThemAndRefusesFramesThatDoNotFit) {
    const TempDir dir;
    const std::vector<std::array<std::uint8_t, 3>> palette{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    EXPECT_THROW(GifWriter(dir / "a.gif", {}, 10), InputError);
    GifWriter gif(dir / "a.gif", palette, 10);
    EXPECT_THROW(gif.add_frame({{2, 1}, {0, 3}}), InputError);
    EXPECT_THROW(gif.add_frame({{2, 1}, {0}}), InputError);
    EXPECT_THROW(gif.add_frame({}), InputError);
    gif.add_frame({{2, 1}, {2, 0}});
    gif.add_frame({{2, 1}, {2, 1}});
    gif.finish();
    const std::vector<GifFrame> frames = play_gif(dir / "a.gif");
    ASSERT_EQ(frames.size(), 2);
    EXPECT_EQ(frames[0].colours, (std::vector{0x070809, 0x010203}));
    EXPECT_EQ(frames[1].colours, (std::vector{0x070809, 0x040506}));
}

TEST(Viewfinder, FillsTheRoomWithoutDistortion) {
    Board board(2, 1);
    board.set(1, 0);
    const Raster enlarged = Viewfinder().look(board, {5, 9});
    EXPECT_EQ(enlarged.size, (Size{4, 2}));
    EXPECT_EQ(enlarged.pixels, (std::vector<std::uint8_t>{0, 0, 255, 255, 0, 0, 255, 255}));
    EXPECT_EQ(Viewfinder().look(Board::random(900, 300), {60, 60}).size, (Size{60, 20}));
    EXPECT_THROW(Viewfinder().look(board, {0, 9}), InputError);
}

TEST(Viewfinder, ShowsWhatFitsAtACellAPixelAndCanBeSteered) {
    const Board gun = read_pattern(source_file("data/patterns/gosper-glider-gun.rle")).board;
    Viewfinder finder;
    const auto lit = [&] { return std::ranges::count(finder.look(gun, {80, 46}).pixels, 255); };
    EXPECT_EQ(lit(), 36);
    const Rect first = finder.shown();
    EXPECT_EQ((Size{first.width, first.height}), (Size{80, 46}));
    finder.pan(1, -1);
    lit();
    EXPECT_EQ(finder.shown(), (Rect{first.x + 20, first.y - 11, 80, 46}));
    finder.fit();
    lit();
    finder.zoom(true);
    EXPECT_EQ(lit(), 4 * 36);
    for (const std::int64_t width : {80, 160, 320}) {
        finder.zoom(false);
        lit();
        EXPECT_EQ(finder.shown().width, width);
    }
    for (int i = 0; i < 70; ++i, lit()) {
        finder.zoom(false);
        finder.pan(1, 1);
    }
    EXPECT_GT(finder.shown().width, std::int64_t{1} << 61);

    const Board torus = Board::random(400, 300);
    Viewfinder finite;
    for (int i = 0; i < 20; ++i) {
        finite.look(torus, {80, 46});
        i < 3 ? finite.zoom(true) : finite.pan(-1, 1);
    }
    finite.look(torus, {80, 46});
    EXPECT_EQ(finite.shown(), (Rect{0, 254, 80, 46}));
}

TEST(Camera, KeepsAMovingOrGrowingPatternInViewAndMostlyHoldsStill) {
    const Board plane = Board::open_plane();
    for (const int growth : {0, 1, 40}) {
        std::optional<Rect> window;
        const auto frame = [&](const Rect& box) {
            return detail::frame_moving_picture(plane, box, {.image_size = 500}, window);
        };
        Rect last;
        int moves = 0;
        for (std::int64_t step = 0; step < 400; ++step) {
            const Rect box{middle + step, middle - step, 3 + growth * step, 3};
            const detail::Framing framing = frame(box);
            ASSERT_EQ(detail::intersect(framing.cells, box), box);
            ASSERT_EQ(framing.pixels, (Size{500, 500}));
            ASSERT_GE(framing.cells.width, last.width);
            ASSERT_LE(framing.cells.width, std::max<std::int64_t>(40, 3 * box.width));
            moves += framing.cells != last ? 1 : 0;
            last = framing.cells;
        }
        EXPECT_LT(moves, 40);
        EXPECT_EQ(frame({}).cells, last);
    }
}

}  // namespace
}  // namespace life_hpc::test
