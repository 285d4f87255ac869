#include "life_hpc/search.hpp"
#include <utility>
#include "engine/analysis/soups/soup_stepper.hpp"
#include "engine/base/format.hpp"
#include "tests/analysis/specimens.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

TEST(Search, SoupsAreTheBitsOfTheirHash) {
    // SHA-256 of "abc" followed by "1" begins with these four bytes.
    std::array<std::uint8_t, 32> cells{};
    search_soup("abc", 1).read_cells({0, 0, 16, 2}, cells);
    std::uint32_t bits = 0;
    for (const std::uint8_t cell : cells) bits = 2 * bits + cell;
    EXPECT_EQ(bits, 0xdbfcfd0d);
}

TEST(Search, SymmetricSoupsAreApgsearchs) {
    for (const auto& [symmetry, cells, lifespan, population] :
         {std::tuple("C2_4", 230, 462, 210), {"D2_+1", 222, 228, 28}}) {
        const Board soup = search_soup("hello", 0, symmetry);
        EXPECT_EQ(std::tuple(soup.population(), identify(soup).lifespan, identify(soup).final_population),
                  std::tuple(cells, lifespan, population));
    }
    // The blocks and the blinkers that apgluxe 5.2 counts in the first 50, if it is made to wait for a late
    // collision.
    for (const auto& [symmetry, blocks, blinkers] : {std::tuple("C1", 312, 221),
                                                     {"C2_1", 510, 344},
                                                     {"C2_2", 442, 440},
                                                     {"C2_4", 465, 366},
                                                     {"C4_1", 564, 536},
                                                     {"C4_4", 587, 568},
                                                     {"D2_+1", 386, 327},
                                                     {"D2_+2", 309, 324},
                                                     {"D2_x", 186, 206},
                                                     {"D4_+1", 468, 412},
                                                     {"D4_+2", 408, 376},
                                                     {"D4_+4", 365, 460},
                                                     {"D4_x1", 272, 296},
                                                     {"D4_x4", 320, 280},
                                                     {"D8_1", 212, 164},
                                                     {"D8_4", 222, 272}}) {
        Counts counts = counts_of(run_search({.seed = "hello", .soups = 50, .symmetry = symmetry}));
        EXPECT_EQ(std::pair(counts["xs4_33"], counts["xp2_7"]),
                  (std::pair<std::uint64_t, std::uint64_t>(blocks, blinkers)))
            << symmetry;
    }
    EXPECT_THROW(search_soup("hello", 0, "C3"), InputError);
    EXPECT_THROW(run_search({"hello", 1, Rule::parse("B2/S34H"), {}, "D2_+1"}), InputError);
    EXPECT_FALSE(run_search({"hello", 9, Rule::parse("B2/S34H"), {}, "D4_x4"}).empty());
}

TEST(Search, TheSoupStepperHoldsThePlanesCellsWhileShipsLeaveAndComeBack) {
    using State = detail::SoupStepper::State;
    std::mt19937_64 random(seed_or(21));
    int left = 0;
    int came_back = 0;
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) {
        for (int round = 0; round < (kernel->name == "reference" ? 1 : 16); ++round) {
            const Rule rule = round % 4 != 1 ? Rule() : random_rule(RuleKind::near_life, random);
            detail::BitmapStepper stepper(rule, *kernel);
            detail::Catalogue catalogue(stepper);
            detail::SoupArena arena(stepper);
            std::vector<Board> soups;
            std::vector<detail::SoupStepper> steppers;
            std::vector<detail::SoupStepper*> running;
            steppers.reserve(detail::SoupArena::patches);
            for (int patch = 0; patch < detail::SoupArena::patches; ++patch) {
                detail::Bitmap soup({0, 0, 16, 16});
                for (const Point cell :
                     soups.emplace_back(search_soup(std::to_string(random()), 0)).live_cells())
                    soup.add(cell);
                running.emplace_back(&steppers.emplace_back(arena, patch, stepper, catalogue))->start(soup);
            }
            while (!running.empty()) {
                std::uint16_t* end = arena.list();
                for (detail::SoupStepper* soup : running) soup->list_groups(end);
                const kernels::GroupChange* change = arena.step(end);
                for (detail::SoupStepper* soup : std::exchange(running, {})) {
                    const std::size_t leavers = soup->leavers().size();
                    const State state = soup->take_changes(change);
                    left += soup->leavers().size() > leavers ? 1 : 0;
                    came_back += soup->leavers().size() < leavers ? 1 : 0;
                    if (state != State::asleep && state != State::out_of_room && soup->generation() < 2000)
                        running.push_back(soup);
                }
            }
            for (std::size_t i = 0; i < soups.size(); ++i) {
                Board board = Board::open_plane();
                steppers[i].copy_to(detail::tiles_of(board), true);
                ASSERT_TRUE(same_cells(board, after(soups[i], rule, steppers[i].generation())))
                    << kernel->name << ", " << rule.to_string();
            }
        }
    }
    EXPECT_GT(left, 50);
    EXPECT_GT(came_back, 0);
}

TEST(Search, FindsWhatEachSoupLeavesByItself) {
    const std::string seed = "each";
    for (const auto& [rule, symmetry] : {std::pair("B3/S23", "C1"),
                                         {"B3/S23", "D8_1"},
                                         {"B3/S23", "C2_2"},
                                         {"B3/S2-i34q", "C1"},
                                         {"B2/S34H", "C1"},
                                         {"B3678/S34678", "D2_x"}}) {
        std::map<std::string, SearchRow> expected;
        for (std::uint64_t number = 0; number < 70; ++number) {
            const Board ash = after(search_soup(seed, number, symmetry), Rule::parse(rule), 24'000);
            for (const CensusRow& row : take_census(ash, Rule::parse(rule)))
                expected.try_emplace(row.apgcode, SearchRow{row.apgcode, row.name, 0, number})
                    .first->second.count += row.count;
        }
        const std::vector<SearchRow> rows =
            run_search({seed, 70, Rule::parse(rule), {.threads = 3}, symmetry});
        EXPECT_EQ(rows.size(), expected.size()) << rule;
        for (const SearchRow& row : rows)
            EXPECT_EQ(row, expected[row.apgcode]) << rule << ": " << row.apgcode;
    }
}

TEST(Search, SwitchEnginesLeaveTheirDebrisAsInApgsearch) {
    // Each has its engines in the last of these soups. The blocks are apgluxe 5.2's, of that soup.
    for (const auto& [seed, soups, symmetry, name, engines, blocks] :
         {std::tuple("g1252", 10, "C1", "block-laying switch engine", 1, 991),
          {"g29769", 9, "D2_x", "block-laying switch engine", 2, 2004},
          {"g18459", 4, "C4_1", "glider-producing switch engine", 4, 1161}}) {
        const std::vector<SearchRow> rows =
            run_search({.seed = seed, .soups = static_cast<std::uint64_t>(soups), .symmetry = symmetry});
        const auto found = std::ranges::find(rows, name, &SearchRow::name);
        ASSERT_NE(found, rows.end()) << symmetry;
        EXPECT_EQ(found->count, engines);
        EXPECT_EQ(found->first_soup, soups - 1);
        const std::uint64_t earlier =
            counts_of(run_search({.seed = seed, .soups = found->first_soup, .symmetry = symmetry}))["xs4_33"];
        EXPECT_NEAR(static_cast<double>(counts_of(rows)["xs4_33"] - earlier), blocks, 0.02 * blocks);
    }
}

TEST(Search, TheRarestFindsAreTheLeastOrdinary) {
    std::vector<std::string> codes;
    for (const SearchRow& row : rarest_finds({{"xs4_33", "", 9},
                                              {"xq4_6frc", "", 2},
                                              {"xs8_69ic", "", 1},
                                              {"xs12_raar", "", 1},
                                              {"xp2_7e", "", 1},
                                              {"yl144_1_16_af", "", 1}},
                                             5))
        codes.push_back(row.apgcode);
    EXPECT_EQ(codes,
              (std::vector<std::string>{"yl144_1_16_af", "xp2_7e", "xs12_raar", "xs8_69ic", "xq4_6frc"}));
}

TEST(Search, SoupsThatGrowAreCountedAsSuch) {
    EXPECT_EQ(run_search({"boom", 3, Rule::parse("B2/S")}), (std::vector<SearchRow>{{"growing", "", 3, 0}}));
    EXPECT_THROW(run_search({"boom", 3, Rule::parse("B0/S")}), InputError);
    EXPECT_THROW(run_search({"boom", 3, Rule(), {.algorithm = "hashlife"}}), InputError);
}

TEST(Search, AReplicatorIsGrowingThoughItsPopulationKeepsFalling) {
    // The last of these soups has one, at a low ebb in the generation where a search gives up.
    const std::vector<SearchRow> rows = run_search({"benchseed723", 7, Rule::parse("B36/S23")});
    const auto found = std::ranges::find(rows, "growing", &SearchRow::apgcode);
    ASSERT_NE(found, rows.end());
    EXPECT_EQ(*found, (SearchRow{"growing", "", 1, 6}));
    EXPECT_FALSE(counts_of(rows).contains("unsettled"));
}

TEST(Search, ResumesToTheSameFile) {
    const TempDir folder;
    const Search search{"résumé, \"again\"\n", 400, Rule(), {.threads = 2}};
    write_search(folder / "whole.csv", search);
    std::atomic<std::uint64_t> done = 0;
    std::atomic<int> asked = 0;
    const SearchHooks hooks{[&](std::uint64_t soups) { done = soups; },
                            [&] { return done > 0 && ++asked > 20; }};
    Search small = search;
    small.options.threads = 1;
    EXPECT_THROW(write_search(folder / "s.csv", small, EarlierWork::refuse, hooks), CancelledError);
    folder.write("s.csv.partial", read_file(folder / "s.csv.partial") + "xs4_33,block,99999,0\n# done 3");

    EXPECT_THROW(write_search(folder / "s.csv", search), InputError);
    EXPECT_THROW(write_search(folder / "s.csv", {"rèsumé, \"again\"\n", 400}, EarlierWork::resume),
                 InputError);
    small.soups = 1;
    EXPECT_THROW(write_search(folder / "s.csv", small, EarlierWork::resume), InputError);
    std::vector<std::uint64_t> seen;
    write_search(folder / "s.csv", search, EarlierWork::resume,
                 {[&](std::uint64_t soups) { seen.push_back(soups); }});
    EXPECT_EQ(seen.front(), done);
    EXPECT_EQ(read_file(folder / "s.csv"), read_file(folder / "whole.csv"));
    EXPECT_EQ(folder.names(),
              (std::vector<std::string>{"s.csv", "s.csv.done", "whole.csv", "whole.csv.done"}));
}

}  // namespace
}  // namespace life_hpc::test
