#include "engine/model/object_names.hpp"

#include <array>

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

struct NamedPattern {
    std::string_view pattern;
    std::string_view names;  ///< with commas between
};

/// By their apgcodes, each with the one name that a census prints.
constexpr auto census_objects = std::to_array<NamedPattern>({
    {"xs4_33", "block"},
    {"xs4_252", "tub"},
    {"xs5_253", "boat"},
    {"xs6_696", "beehive"},
    {"xs6_356", "ship"},
    {"xs6_25a4", "barge"},
    {"xs6_39c", "aircraft carrier"},
    {"xs6_bd", "snake"},
    {"xs7_2596", "loaf"},
    {"xs7_25ac", "long boat"},
    {"xs7_178c", "eater 1"},
    {"xs7_3lo", "long snake"},
    {"xs8_6996", "pond"},
    {"xs8_69ic", "mango"},
    {"xs8_25ak8", "long barge"},
    {"xs8_35ac", "long ship"},
    {"xs8_3pm", "shillelagh"},
    {"xs8_178k8", "tub with tail"},
    {"xs8_312ko", "canoe"},
    {"xs9_31ego", "integral sign"},
    {"xs9_178ko", "trans-boat with tail"},
    {"xs9_4aar", "hat"},
    {"xs9_25ako", "very long boat"},
    {"xs10_g8o652z01", "boat-tie"},
    {"xs10_35ako", "very long ship"},
    {"xs11_g8o652z11", "boat tie ship"},
    {"xs12_g8o653z11", "ship-tie"},
    {"xs12_raar", "table on table"},
    {"xs14_g88m952z121", "half-bakery"},
    {"xs14_69bqic", "paperclip"},
    {"xs14_g88b96z123", "big S"},
    {"xs16_g88m996z1221", "bipond"},
    {"xp2_7", "blinker"},
    {"xp2_7e", "toad"},
    {"xp2_318c", "beacon"},
    {"xp2_2a54", "clock"},
    {"xp2_31ago", "bipole"},
    {"xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"},
    {"xp4_37bkic", "mold"},
    {"xp5_idiidiz01w1", "octagon 2"},
    {"xp8_gk2gb3z11", "figure eight"},
    {"xp14_j9d0d9j", "tumbler"},
    {"xp15_4r4z4r4", "pentadecathlon"},
    {"xp30_w33z8kqrqk8zzzw33", "cis-queen bee shuttle"},
    {"xp30_w33z8kqrqk8zzzx33", "trans-queen bee shuttle"},
    {"xq4_153", "glider"},
    {"xq4_6frc", "lightweight spaceship"},
    {"xq4_27dee6", "middleweight spaceship"},
    {"xq4_27deee6", "heavyweight spaceship"},
    {"yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"},
    {"yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"},
});

/// These come first: other names, what does not repeat, and the phases that people know objects by.
constexpr auto familiar_patterns = std::to_array<NamedPattern>({
    {"bo$2bo$3o!", "glider"},
    {"bo2bo$o$o3bo$4o!", "lightweight spaceship, LWSS"},
    {"3bo$bo3bo$o$o4bo$5o!", "middleweight spaceship, MWSS"},
    {"3b2o$bo4bo$o$o5bo$6o!", "heavyweight spaceship, HWSS"},
    {"b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!", "copperhead"},
    {"b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!", "loafer"},
    {"3o!", "blinker"},
    {"b3o$3o!", "toad"},
    {"2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
     "pulsar"},
    {"2bo4bo$2ob4ob2o$2bo4bo!", "pentadecathlon"},
    {"3o$3o$3o$3b3o$3b3o$3b3o!", "figure eight, figure 8"},
    {"6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!", "Kok's galaxy, galaxy"},
    {"9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", "queen bee shuttle"},
    {"2o$obo$2bo$2b2o!", "eater 1, eater, fishhook"},
    {"xs6_39c", "carrier"},
    {"xs9_31ego", "integral"},
    {"b2o$2o$bo!", "R-pentomino"},
    {"ob2o$3o$bo!", "B-heptomino"},
    {"3o$obo$obo!", "pi-heptomino"},
    {"o$3o$obo$2bo!", "Herschel"},
    {"3o$bo!", "T-tetromino"},
    {"bo$3bo$2o2b3o!", "acorn"},
    {"6bo$2o$bo3b3o!", "diehard"},
    {"o3b3o$3o2bo$bo!", "rabbits"},
    {"3o2$bo$bo$bo!", "thunderbird"},
    {"bobo$o$bo2bo$3b3o!", "switch engine"},
    {"6bo$4bob2o$4bobo$4bo$2bo$obo!", "block-laying switch engine"},
    {"bobo$o9b3o$bo2bo$3b3o!", "glider-producing switch engine"},
    {"24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
     "Gosper glider gun, Gosper gun, glider gun"},
    {"2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
     "Simkin glider gun, Simkin gun"},
    {"x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!", "replicator"},
});

std::string letters_of(std::string_view name) {
    std::string letters = lower_case(name);
    for (std::size_t at = 0; (at = letters.find("’")) != std::string::npos;)
        letters.erase(at, sizeof "’" - 1);
    std::erase_if(letters, [](char c) { return has_any_of({&c, 1}, " -_'"); });
    return letters;
}

}  // namespace

std::string_view name_of(std::string_view apgcode) {
    for (const auto& [code, name] : census_objects) {
        if (code == apgcode) return name;
    }
    return {};
}

std::string_view pattern_named(std::string_view name) {
    const std::string wanted = letters_of(name);
    using Table = std::span<const NamedPattern>;
    for (const Table table : {Table(familiar_patterns), Table(census_objects)}) {
        for (const auto& [pattern, names] : table) {
            for (const std::string_view known : split(names, ',')) {
                if (letters_of(known) == wanted) return pattern;
            }
        }
    }
    return {};
}

}  // namespace life_hpc::detail
