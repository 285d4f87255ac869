#pragma once

#include <string>
#include <vector>

#include "engine/base/clock.hpp"
#include "engine/io/files/growing_file.hpp"

namespace life_hpc::detail {

/// Sums over a row of runs, which are to outlive a kill. Now and then all of them are added to NAME.partial
/// as an entry, and the last whole entry holds:
///
///     # unfinished search: ...      the settings
///     xs4_33,1352,0                 lines of the caller's
///     # done 200                    the runs that they are over
class Journal {
public:
    struct Entry {
        std::uint64_t done = 0;
        std::vector<std::string> lines{};
    };

    /// `what` names the work in messages. Throws InputError.
    Journal(const std::filesystem::path& target, std::string_view what, std::string_view settings);

    /// This comes first, and returns the entry to go on from. Throws InputError rather than lose work
    /// unasked.
    Entry take_over(bool resumes, bool overwrites);
    [[noreturn]] void refuse_line(std::string_view line) const;

    /// Ever more seldom, so that the file stays small, and a kill costs a small share of the work.
    bool due() const { return now() >= next_due_; }
    void add(std::uint64_t done, std::string_view lines);
    /// Writes the target, and removes the journal.
    void publish(std::string_view text) { file_.publish(0, 0, text); }

    bool empty() const { return file_.empty(); }
    const std::filesystem::path& partial() const { return file_.partial(); }

private:
    GrowingFile file_;
    std::string what_;
    std::string heading_;
    double began_ = now();
    double next_due_ = began_ + 1;
};

}  // namespace life_hpc::detail
