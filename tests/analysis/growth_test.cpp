// Guns, puffers and rakes: what is known of them, and that nothing is proved of those that will be disturbed.
#include <random>

#include "engine/analysis/scout.hpp"
#include "tests/analysis/specimens.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

constexpr auto blinker_puffer = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";
constexpr auto space_rake =
    "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$"
    "18b4o$"
    "o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
/// Buckingham's, with all four streams.
constexpr auto p256_gun =
    "31b2o$31b2o5b2o$38b2o3$7b2o27b2o$7b2o27b2o$42b2o$42b2o$b2o$b2o$5b2o$5b2o15bo$22bobo$22b3o$24bo$2o$2o14$"
    "47b2o$47b2o4$42b2o$42b2o$46b2o$46b2o$5b2o$5b2o$11b2o27b2o$11b2o27b2o3$9b2o$9b2o5b2o$16b2o!";

Board named(const std::string& name) { return read_pattern(name).board; }

TEST(Growth, KnownEmittersAreProved) {
    using enum Identity::Kind;
    for (const auto& [source, kind, period, speed, emits] :
         {std::tuple("Gosper gun", gun, 30, "", Counts{{"xq4_153", 1}}),
          {"Simkin gun", gun, 120, "", {{"xq4_153", 1}}},
          {blinker_puffer, puffer, 8, "c/2 orthogonal", {{"xp2_7", 1}}},
          {space_rake, rake, 20, "c/2 orthogonal", {{"xq4_153", 1}}},
          {"block-laying switch engine", puffer, 288, "c/12 diagonal", {{"xs4_33", 8}}}}) {
        for (const auto& [phase, algorithm] : {std::pair(0, "auto"), {7, "hashlife"}, {1001, "tiles"}}) {
            const Identity identity =
                identify(after(named(source), Rule(), phase), Rule(), 10'000, {.algorithm = algorithm});
            EXPECT_EQ(std::tuple(identity.kind, identity.period, identity.speed(), counts_of(identity.emits)),
                      std::tuple(kind, period, speed, emits))
                << source << " from generation " << phase;
        }
    }
}

TEST(Growth, TheScoutFindsPeriodsThatArePowersOfTwo) {
    const auto scouted = [](const std::string& source, std::int64_t cap) {
        const Board board = named(source);
        detail::PlaneTools tools({detail::model_of(board, Rule())});
        return detail::Scout(board, tools).look(cap, true);
    };
    const auto growth = std::get<detail::Growth>(scouted(p256_gun, 2048).value());
    EXPECT_EQ(common_period(growth.emitters), 256);
    EXPECT_EQ(counts_of(emissions_in(256, growth.emitters)), (Counts{{"xq4_153", 4}}));
    EXPECT_FALSE(scouted(p256_gun, 2047));
    EXPECT_FALSE(scouted("Gosper gun", 4096));
    EXPECT_EQ(std::get<detail::Orbit>(scouted("glider", 1024).value()).shift, (Point{1, 1}));
}

TEST(Growth, CodesAreApgsearchs) {
    for (const std::string name : {"block-laying switch engine", "glider-producing switch engine"})
        EXPECT_EQ(identify(named(name)).name, name);
    EXPECT_EQ(identify(named("6bo$4bob2o$4bobo$4bo$2bo$obo!")).apgcode,
              "yl144_1_16_afb5f3db909e60548f086e22ee3353ac");
    EXPECT_EQ(identify(named(space_rake)).apgcode, "yl20_1_5_27adc8ec75c3641b29686def8d9ee345");
}

TEST(Growth, SeveralEmittersAddUp) {
    Board board = named("Gosper gun");
    add(board, named(blinker_puffer), {-200, -100});
    const Identity identity = identify(board);
    EXPECT_EQ(std::tuple(identity.kind, identity.period, identity.shift, identity.emitters),
              std::tuple(Identity::Kind::puffer, 120, Point{-60, 0}, 2));
    EXPECT_EQ(counts_of(identity.emits), (Counts{{"xp2_7", 15}, {"xq4_153", 4}}));
}

TEST(Growth, AGunWithAnEaterHasSettled) {
    Board board = named("Gosper gun");
    const Point corner{board.live_box().x, board.live_box().y};
    draw(board, corner.x + 24 + 500, corner.y + 10 + 500, {"OO", "O.O", "..O", "..OO"});
    const Identity identity = identify(board);
    ASSERT_EQ(counts_of(identity.census), (Counts{{"ov_p30", 1}}));
    EXPECT_EQ(after(board, Rule(), identity.lifespan), after(board, Rule(), identity.lifespan + 30));
    EXPECT_EQ(identify(board, Rule(), identity.lifespan + 200).lifespan, identity.lifespan);
    EXPECT_NE(after(board, Rule(), identity.lifespan - 1), after(board, Rule(), identity.lifespan + 29));
}

/// A block or a glider that comes near the emitter or its debris, mostly long after the cap.
TEST(Growth, IsProvedOnlyOfWhatIsNeverDisturbed) {
    constexpr std::int64_t cap = 2400, meeting = 12'000, end = 2 * meeting;
    std::mt19937_64 random(seed_or(33));
    int proved = 0, disturbed = 0;
    for (const std::string source : {"Gosper gun", blinker_puffer, space_rake}) {
        const Board emitter = named(source);
        const Board alone = after(emitter, Rule(), end);
        const std::vector<Point> cells = after(emitter, Rule(), meeting).live_cells();
        ASSERT_TRUE(identify(emitter, Rule(), cap).grows());
        for (int round = 0; round < 24; ++round) {
            Board other = Board::open_plane();
            const Point way{random() % 2 == 0 ? 1 : -1, random() % 2 == 0 ? 1 : -1};
            const bool flies = round % 2 == 0;
            // The ends of the list are the emitter itself and its oldest debris, or the other way round.
            const Point aim = cells[std::array{0UL, cells.size() - 1, random() % cells.size()}[round % 3]];
            const auto aside = [&] { return static_cast<std::int64_t>(random() % 61) - 30; };
            const Point place{aim.x + aside() - (flies ? way.x * meeting / 4 : 0),
                              aim.y + aside() - (flies ? way.y * meeting / 4 : 0)};
            for (const auto [x, y] : with(flies ? glider : block).live_cells())
                other.set(place.x + way.x * x, place.y + way.y * y);
            Board both = emitter, apart = alone;
            add(both, other);
            add(apart, after(other, Rule(), end));
            const Identity identity = identify(both, Rule(), cap);
            Board early = after(emitter, Rule(), 2 * cap);
            add(early, after(other, Rule(), 2 * cap));
            if (after(both, Rule(), end) == apart) {
                proved += identity.grows() ? 1 : 0;
            } else if (after(both, Rule(), 2 * cap) == early) {
                ++disturbed;
                EXPECT_EQ(identity.kind, Identity::Kind::unknown) << source << ", round " << round;
            }
        }
    }
    EXPECT_GT(proved, 10);
    EXPECT_GT(disturbed, 10);
}

TEST(Growth, AshMayLieCloseToAGunBesideAPuffer) {
    std::mt19937_64 random(seed_or(34));
    const Board gun = named("Gosper gun");
    Board apart = gun;
    add(apart, named("block-laying switch engine"), {-300, -700});
    int proved = 0;
    for (int round = 0; round < 12; ++round) {
        Board other = Board::open_plane();
        draw(other, static_cast<std::int64_t>(random() % 60) - 20,
             static_cast<std::int64_t>(random() % 30) + 6, blinker);
        Board board = apart, expected = after(apart, Rule(), 3000);
        add(board, other);
        add(expected, other);
        const bool is_undisturbed = after(board, Rule(), 3000) == expected;
        proved += is_undisturbed && identify(board, Rule(), 6000).emitters == 2 ? 1 : 0;
    }
    EXPECT_GE(proved, 5);
}

TEST(Growth, StreamsThatAreToCrossAreUnknown) {
    const Board gun = named("Gosper gun");
    Board board = gun;
    for (const auto [x, y] : gun.live_cells()) board.set(100'000 - x, y);
    EXPECT_EQ(identify(board, Rule(), 3000).kind, Identity::Kind::unknown);
    board = gun;
    for (const auto [x, y] : gun.live_cells()) board.set(-100'000 - x, y);
    EXPECT_EQ(counts_of(identify(board, Rule(), 3000).emits), (Counts{{"xq4_153", 2}}));

    // Here the second is to run into debris that the first has yet to leave, or else to pass behind it.
    for (const std::int64_t across : {-50'000, 50'000}) {
        board = named(blinker_puffer);
        for (const auto [x, y] : named(blinker_puffer).live_cells()) board.set(across + y, 100'000 + x);
        EXPECT_EQ(identify(board, Rule(), 400).grows(), across > 0);
    }
}

}  // namespace
}  // namespace life_hpc::test
