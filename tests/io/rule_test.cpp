#include <map>

#include "engine/model/rule_names.hpp"
#include "kernels/rule_table.hpp"
#include "tests/io/reading.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

const std::string life_map =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

TEST(Rule, TakesEverySpelling) {
    const std::map<std::string, std::vector<std::string>> spellings{
        {"B3/S23",
         {"b3s23", "23/3", "S23/B3", "s23b3", "B3/23", "23/B3", "23b3", "3/S23", "B33/S32", " B3 / S23",
          "B3_S23", "Life", "Conway's Life", "LifeHistory", "LifeSuper", "23/3/2", "B3/S23/C2", "g2b3s23"}},
        {"B23/S3", {"3/23"}},
        {"B2/S", {"/2", "B2", "b2/", "Seeds"}},
        {"B/S", {"/", "bs"}},
        {"B/S23", {"S23", "23/"}},
        {"B36/S23", {"HighLife", "B36/S23History"}},
        {"B3678/S34678", {"Day & Night"}},
        {"B3678/S1258", {"2x2 2", "2\u00d72 2"}},
        {"B4678/S35678", {"Vote 4/5", "anneal"}},
        {"B56/S14568", {"Rings \u2018n\u2019 Slugs", "rings_n_slugs"}},
        {"B2-a/S12",
         {"b2-as12", "B2CEIKN/S1CE2", "12/2-a", "B2nkiec_S21", "B2ce2ikn/S12-", "B2-a/S12History",
          "12/2-a/2"}},
        {"B1e4aceijkn/S4-twyz", {"B1-c4-qrtwyz/S4aceijknqr"}},
        {"B2/S34H", {"34/2h", "b2s34h", "B2/S34 H", "B2/S34HSuper", "34/2/2H", "B2/S34H/2"}},
        {"B13/S012V", {"012/13v", "B31S210V"}},
        {"B/SV", {"/v", "bsv"}},
        {life_map, {life_map + "==", " map" + life_map.substr(3), life_map + "History", life_map + "/2"}},
        {"MAPAAAA/w", {"MAPAAAA//"}},
    };
    for (const auto& [rule, texts] : spellings) {
        for (const std::string& text : texts) EXPECT_EQ(Rule::parse(text).to_string(), rule) << text;
    }
    for (const auto& [name, rule] : detail::named_rules)
        EXPECT_EQ(Rule::parse(name).to_string(), rule) << name;
    for (unsigned mask = 0; mask < 512; ++mask) {
        const Rule rule = life_like(mask, mask * 37 % 512);
        EXPECT_EQ(Rule::parse(rule.to_string()), rule);
    }
}

TEST(Rule, ReadsMoreStatesAndALongerRangeInEachSpelling) {
    const std::map<std::string, std::vector<std::string>> spellings{
        {"345/2/4",
         {"B2/S345/4", "B2/S345/C4", "b2s345/g4", "g4b2s345", "S345/B2/4", "B2_S345_C4", "Star Wars"}},
        {"/2/3", {"B2/S/3", "g3b2s", "BriansBrain"}},
        {"12/2-a/256", {"B2-a/S12/C256"}},
        {"34/2/4H", {"B2/S34/4H", "B2/S34H/4", "g4b2s34h"}},
        {"1/1/3V", {"B1/S1/C3V"}},
        {life_map + "/3", {life_map + "==/3"}},
        {"R5,C0,M1,S34..58,B34..45,NM",
         {"5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm", "R5,C1,M1,B34-45,S34-58", "Bosco"}},
        {"R2,C2,S6-9,12,B7-8", {"R2,C0,S12,6-8,7-9,B7,8,NM"}},
        {"R3,C9,S,B2,5,NC", {"R3,C9,S,B5,2,NC,"}},
    };
    for (const auto& [canonical, others] : spellings) {
        EXPECT_EQ(Rule::parse(canonical).to_string(), canonical);
        for (const std::string& text : others) EXPECT_EQ(Rule::parse(text).to_string(), canonical) << text;
    }
    EXPECT_EQ(Rule::parse("R5,C2,S33-57,B34-45"), Rule::parse("Bosco"));
    EXPECT_EQ(Rule::parse("R1,C0,M0,S2..3,B3..3,NM"), Rule());
    EXPECT_NE(Rule::parse("23/3/3"), Rule());
    EXPECT_NE(Rule::parse("R2,C2,S3,B3"), Rule::parse("R2,C2,S3,B3,NN"));
    EXPECT_FALSE(Rule::parse("23/3/3").is_life_like());
    EXPECT_TRUE(Rule::parse("Bosco").next_state(true, 33));
    EXPECT_FALSE(Rule::parse("Bosco").next_state(false, 33));
    EXPECT_TRUE(throws_saying("has no table", [] { Rule::parse("Bosco").table(); }));
}

TEST(Rule, RefusesOtherAutomataByName) {
    const std::map<std::string, std::vector<std::string>> causes{
        {"non-totalistic hexagonal", {"B2o/S2m34H"}},
        {"triangular", {"B4/S456L", "B1/S12LE", "B4/S345XLV"}},
        {"count of states must be from 2 to 256",
         {
             "345/2/257",
             "/2/1",
             "B2/S/C0",
             "g999b2s345",
             life_map + "/300",
         }},
        {"History or Super", {"345/2/4History"}},
        {"rule tables", {"JvN29", "Langtons-Loops"}},
        {"range must be from 1 to 500, not '501'", {"R501,C0,M1,S34..58,B34..45,NM"}},
        {"count of states must be from 0 to 256", {"R5,C257,M1,S34..58,B34..45,NM"}},
        {"survival must be from 0 to 121, not '122'", {"R5,C0,M1,S34..122,B34..45,NM", "5,34,45,34,122"}},
        {"45..34 run backwards", {"R5,C0,M1,S34..58,B45..34,NM"}},
        {"no B", {"R5,C0,M1,S34..58"}},
        {"S comes twice", {"R5,S1,S2,B3"}},
        {"'7' is out of place", {"R5,7,S1,B3"}},
        {"NM, the square", {"R2,C2,S6-9,B7-8,N+", "R2,C2,S6-9,B7-8,NW0010100", "R2,C2,S6-9,B7-8,N"}},
        {"Wolfram", {"W110"}},
        {"count 9", {"B39/S23"}},
        {"size and a boundary", {"B3/S23:T10,10"}},
        {"Investigator rules", {"LifeInvestigator"}},
        {"like B3/S23", {"", "23", "B3/B23", "B3S2S3", "WireWorld", "History", "B3/S23!"}},
    };
    for (const auto& cause : causes) {
        for (const std::string& text : cause.second) {
            EXPECT_TRUE(throws_saying(cause.first, [&] { Rule::parse(text); })) << text;
        }
    }
}

TEST(Rule, RefusesAFaultWithItsPlace) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"B2x/S23", "'x' at character 3 is not one of count 2's letters, aceikn"},
             {" B3 / S2-iQ34", "'Q' at character 11 is not one of count 2's"},
             {"B3/S238a", "'a' at character 8 is a letter, but count 8 has none"},
             {"B3/Sa23", "'a' at character 5 is out of place"},
             {"B3a-c/S", "'-' at character 4 is out of place"},
             {"B2\u2212a/S12", "at character 3 is out of place"},
             {"B2H/S34", "'H' at character 3 is out of place"},
             {"B2a2-c/S", "'2' at character 4 comes twice"},
             {"B2-a2/S", "'2' at character 5 comes twice"},
             {"B3//S23", "'/' at character 4 is out of place"},
             {"B27/S34H", "'7' at character 3 is out of range"},
             {"B1/S5V", "'5' at character 5 is out of range"},
             {"MAP", "ends after 0 characters"},
             {"MAPARYXfhZofugWaH7oaIDogBZofuho", "ends after 28 characters of base 64, but a MAP has 86"},
             {life_map + "A", "ends after 87 characters"},
             {"MAPARY_fh", "'_' at character 7 is not a digit of base 64"}})
        EXPECT_TRUE(throws_saying(cause, [&, &rule = text] { Rule::parse(rule); })) << text;
}

TEST(Rule, IsWrittenSoThatItReadsTheSame) {
    std::mt19937_64 random(seed_or(1));
    for (int round = 0; round < 600; ++round) {
        const Rule rule = random_rule(rule_kinds[round % std::size(rule_kinds)], random);
        const Rule again = Rule::parse(rule.to_string());
        ASSERT_EQ(again, rule) << rule.to_string();
        ASSERT_EQ(again.to_string(), rule.to_string());
        ASSERT_EQ(Rule::parse(Rule::from_table(rule.table()).to_string()), rule);
    }
}

TEST(Rule, AHexagonalMapBeginsInTheSouthUnlessItIsAGenerationsRule) {
    const auto copies = [](unsigned cell) {
        return kernels::RuleTable::of([=](unsigned around) { return around & cell; }).bits;
    };
    EXPECT_EQ(Rule::parse("MAPAAAAAAAAAAD//////////w").table(), copies(2));
    EXPECT_EQ(Rule::parse("MAPAAAAAAAAAAD//////////w/2").table(), copies(256));
}

TEST(Rule, AMapInACommentIsReadOrGetsAWarning) {
    for (const char* text : {"!Generation 0 of MAPARYXfg\nO\n", "#R MAPARYXfg\nx = 1, y = 1\no!"})
        EXPECT_EQ(read(text).rule, Rule::parse("MAPARYXfg")) << text;
    EXPECT_EQ(read("# MAPARYXfg\n0 1 0\n1 1 0\n0 0 1\n").warnings.size(), 1U);
}

TEST(Rule, AnswersByCountOnlyWhereTheCountDecides) {
    const Rule life = Rule::parse(life_map);
    EXPECT_TRUE(life == Rule() && life.is_life_like() && life.birth_mask() == 8 &&
                life.survival_mask() == 12);
    EXPECT_EQ(Rule::from_table(life.table()).to_string(), "B3/S23");
    const Rule rule = Rule::parse("B2-a/S12");
    EXPECT_FALSE(rule.is_life_like());
    EXPECT_TRUE(rule.next_state(true, 2) && !rule.next_state(false, 3));
    EXPECT_TRUE(throws_saying("B2-a/S12 is not Life-like", [&] { rule.next_state(false, 2); }));
    EXPECT_THROW(rule.birth_mask(), InputError);
    EXPECT_THROW(Rule::parse("B2/S34H").survival_mask(), InputError);
}

TEST(Rule, OfEveryKindIsReadFromEveryKindOfFile) {
    for (const std::string& text :
         {life_map + "==", std::string("MAP/r+2/w"), std::string("B2-a/S12"), std::string("B2/S34H")}) {
        for (const std::string& file :
             {"x = 1, y = 1, rule = " + text + "\no!", "x = 1, y = 1, rule = " + text + ":T8,6\no!",
              "x=1,y=1,rule=" + text + ", fps = 10\no!", "#r " + text + "\no!", "#r" + text + "\no!",
              "#Life 1.05\n#R " + text + "\n*\n", "[M2]\n#R " + text + "\n*$\n4 0 0 0 1\n", "xs4_33/" + text})
            EXPECT_EQ(read(file).rule.to_string(), Rule::parse(text).to_string()) << file;
    }
}

}  // namespace
}  // namespace life_hpc::test
