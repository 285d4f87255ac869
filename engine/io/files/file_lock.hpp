#pragma once

#include <filesystem>

namespace life_hpc::detail {

enum class LockResult {
    taken,
    busy,         ///< held by another, or the file has lost its name since it was opened
    unsupported,  ///< by the file system
};

/// Tries to lock a file that was opened for writing under `name`, until its descriptor is closed.
/// If only the lock's holder ever removes a file, then `name` stays this file's while the lock is held.
LockResult try_lock(int descriptor, const std::filesystem::path& name);

/// Where a chain of symbolic links ends, whether or not a file is there.
std::filesystem::path follow_links(std::filesystem::path path);

/// `file` with `suffix` added, its name cut if need be so that any suffix of up to 55 bytes fits.
std::filesystem::path name_beside(const std::filesystem::path& file, std::string_view suffix);

}  // namespace life_hpc::detail
