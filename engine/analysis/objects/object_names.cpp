#include <map>

#include "engine/analysis/objects/apgcode.hpp"

namespace life_hpc::detail {

std::string_view name_of(std::string_view apgcode) {
    static const std::map<std::string_view, std::string_view> names{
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
    };
    const auto found = names.find(apgcode);
    return found == names.end() ? "" : found->second;
}

}  // namespace life_hpc::detail
