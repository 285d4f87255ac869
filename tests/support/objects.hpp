#pragma once

#include <string>
#include <vector>

#include "tests/support/naive_life.hpp"

namespace life_hpc::test {

using Picture = std::vector<std::string>;

inline const Picture glider{".O.", "..O", "OOO"};
inline const Picture lightweight_ship{".O..O", "O....", "O...O", "OOOO."};
inline const Picture blinker{"OOO"};
inline const Picture block{"OO", "OO"};
inline const Picture r_pentomino{".OO", "OO.", ".O."};
inline const Picture pentadecathlon{"..O....O..", "OO.OOOO.OO", "..O....O.."};
inline const Picture pulsar{"..OOO...OOO..", "", "O....O.O....O", "O....O.O....O", "O....O.O....O",
                            "..OOO...OOO..", "", "..OOO...OOO..", "O....O.O....O", "O....O.O....O",
                            "O....O.O....O", "", "..OOO...OOO.."};
inline const Picture mold{"...OO.", "..O..O", "O..O.O", "....O.", "O.OO..", ".O...."};
inline const Picture octagon{"...OO...", "..O..O..", ".O....O.", "O......O",
                             "O......O", ".O....O.", "..O..O..", "...OO..."};

inline const Picture queen_bee_shuttle{
    ".........O", ".......O.O", "......O.O", "OO...O..O...........OO", "OO....O.O...........OO",
    ".......O.O", ".........O"};

/// In the middle.
inline Board with(const Picture& picture, Board board = Board::open_plane()) {
    draw(board, board.area().x + board.width() / 2, board.area().y + board.height() / 2, picture);
    return board;
}

}  // namespace life_hpc::test
