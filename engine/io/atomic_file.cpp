#include "engine/io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "life_hpc/error.hpp"

namespace life_hpc::detail {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const fs::path& name) {
    return fmt::format("cannot write {}: {}", name.string(), std::strerror(errno));
}

fs::path follow_links(fs::path path) {
    constexpr int max_links = 40;
    std::error_code ignored;
    for (int links = 0; links < max_links && fs::is_symlink(path, ignored); ++links) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& target) : name_(target), target_(target), temporary_(target) {
    struct stat old {};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = open(target.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (exists ? access(target.c_str(), W_OK) == 0 : errno == ENOENT && !target.empty()) {
        target_ = follow_links(target);
        temporary_ = fmt::format("{}.{}.tmp", target_.string(), getpid());
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (exists && descriptor_ >= 0) fchmod(descriptor_, old.st_mode & 0777);
    }
    if (descriptor_ < 0) throw InputError(cannot_write(name_));
}

AtomicFile::~AtomicFile() {
    close(descriptor_);
    if (temporary_ != target_) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail();
        if (written > 0) bytes.remove_prefix(written);
    }
}

void AtomicFile::commit() {
    if (temporary_ == target_) return;
    if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    temporary_ = target_;
    // The rename is durable only once the folder is synced. Some file systems cannot, which is no error.
    const int folder = open(fs::absolute(target_).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

void AtomicFile::fail() const { throw ResourceError(cannot_write(name_)); }

void check_writable(const fs::path& target) {
    std::error_code ignored;
    // Opening and closing a pipe would end its reader's input.
    if (!fs::is_fifo(target, ignored)) AtomicFile{target};
}

}  // namespace life_hpc::detail
