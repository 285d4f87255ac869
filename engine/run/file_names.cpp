#include "engine/run/file_names.hpp"

#include <map>

#include "engine/base/format.hpp"
#include "engine/io/checkpoint/lock.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/files/file_lock.hpp"
#include "engine/io/files/growing_file.hpp"
#include "engine/io/patterns/writer.hpp"
#include "life_hpc/checkpoint.hpp"

namespace life_hpc::detail {

namespace fs = std::filesystem;

void check_names(std::span<const NamedFile> files, const std::optional<std::string>& input) {
    std::map<fs::path, Message> owners;
    std::error_code ignored;
    for (const NamedFile& file : files) {
        const auto note = [&](const fs::path& path, const Message& owner) {
            // A link may lead to a file that is not there yet.
            const auto [first, is_new] = owners.emplace(
                fs::weakly_canonical(fs::absolute(follow_links(path), ignored), ignored), owner);
            if (!is_new && !is_special(path))
                refuse("{} is named for two outputs: {} and {}", path.string(), first->second, owner);
            if (input && !file.may_replace_input && fs::equivalent(path, *input, ignored))
                refuse("`{}` would overwrite the `input`, {}", file.setting, *input);
        };
        check_writable(file.path);
        const Message owner = compose("`{}={}`", file.setting, file.path);
        note(file.path, owner);
        if (file.beside == NamedFile::Beside::partial)
            note(GrowingFile::partial_of(file.path), compose("the unfinished {}", owner));
        if (file.beside == NamedFile::Beside::lock)
            note(CheckpointLock::path_of(file.path), "the lock of " + file.path);
    }
}

void check_csv_name(const fs::path& path) {
    if (path == "-") throw InputError("cannot write to '-': for standard output, name /dev/stdout");
    if (is_stream(path)) return;
    for (const fs::path& name : {path, follow_links(path)}) {
        bool is_board = board_file_kind(name) != BoardFile::none;
        for (const std::string_view extension : {".gz", ".gif", ".lif", ".life"})
            is_board |= has_extension(name, extension);
        if (is_board) refuse("will not write CSV to {}: use a name that ends in .csv", name.string());
    }
    for (const fs::path& name : {path, GrowingFile::partial_of(path)}) {
        if (is_checkpoint(name))
            refuse("will not write CSV over {}, which is an HDF5 file: choose another name", name.string());
    }
}

}  // namespace life_hpc::detail
