#pragma once

#include <gtest/gtest.h>
#include <zlib.h>

#include <sstream>

#include "apps/cli/spelling.hpp"
#include "engine/io/patterns/source.hpp"
#include "life_hpc/patterns.hpp"
#include "tests/support/files.hpp"

namespace life_hpc::test {

/// With its warnings as the command words them.
inline Pattern read(const std::string& text, const Placement& placement = {}) {
    std::istringstream stream(text);
    std::vector<std::string> said;
    Pattern pattern = read_pattern(stream, "in", placement,
                                   [&](const Message& doubt) { said.push_back(cli::with_flags(doubt)); });
    EXPECT_EQ(pattern.warnings.size(), said.size());
    pattern.warnings = said;
    return pattern;
}

inline std::string live_rows(const Board& board) {
    const Rect box = board.live_box();
    std::string rows;
    for (std::int64_t y = box.y; y < box.y + box.height; ++y, rows += '\n') {
        for (std::int64_t x = box.x; x < box.x + box.width; ++x) rows += board.get(x, y) ? 'O' : '.';
    }
    return rows;
}

template <class Action>
testing::AssertionResult throws_saying(const std::string& words, Action&& action) {
    try {
        action();
    } catch (const InputError& error) {
        const std::string said = cli::with_flags(error);
        if (said.find(words) != std::string::npos) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "'" << words << "' is not in: " << said;
    }
    return testing::AssertionFailure() << "accepted, instead of: " << words;
}

inline testing::AssertionResult refused(const std::string& text, const std::string& words,
                                        const Placement& placement = {}) {
    return throws_saying(words, [&] { read(text, placement); });
}

/// As one of so many MPI ranks stores it.
inline Board read_band(const std::string& path, const Placement& placement, int rank, int ranks) {
    struct Member : detail::Communicator {
        int own = 0;
        int all = 1;
        int rank() const override { return own; }
        int size() const override { return all; }
    };
    static Member member;  // the board refers to it
    member.own = rank;
    member.all = ranks;
    return detail::read_source(path, {placement, {}, member}).board;
}

inline std::string gzipped(const std::string& text) {
    const TempDir dir;
    gzFile file = gzopen((dir / "z").c_str(), "wb1");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return read_file(dir / "z");
}

inline std::string repeated(const std::string& text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

}  // namespace life_hpc::test
