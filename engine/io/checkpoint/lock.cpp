#include "engine/io/checkpoint/lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "engine/base/format.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/files/file_lock.hpp"

namespace life_hpc::detail {

std::filesystem::path CheckpointLock::path_of(const std::filesystem::path& checkpoint) {
    return name_beside(follow_links(checkpoint), ".lock");
}

CheckpointLock::CheckpointLock(const std::filesystem::path& checkpoint) : path_(path_of(checkpoint)) {
    check_writable(regular_or_absent(checkpoint));
    // A run that has just been killed keeps its lock while the kernel frees its memory.
    constexpr int attempts = 25;
    constexpr std::chrono::milliseconds pause{20};
    for (int attempt = 0; attempt < attempts; ++attempt) {
        descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
        if (descriptor_ < 0) refuse_to_write(path_);
        const LockResult result = try_lock(descriptor_, path_);
        enforced_ = result == LockResult::taken;
        if (result != LockResult::busy) return;
        close(descriptor_);
        std::this_thread::sleep_for(pause);
    }
    throw FileError(fmt::format("checkpoint {} is in use by another run. If its node has died and NFS still "
                                "holds its lock, delete {}",
                                checkpoint.string(), path_.string()),
                    EBUSY);
}

CheckpointLock::~CheckpointLock() {
    // Ours is always empty: a file with content was somebody's own before we came.
    if (lseek(descriptor_, 0, SEEK_END) == 0) unlink(path_.c_str());
    close(descriptor_);
}

}  // namespace life_hpc::detail
