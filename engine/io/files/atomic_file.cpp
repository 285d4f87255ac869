#include "engine/io/files/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdint>
#include <cstring>

#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/io/files/file_lock.hpp"

namespace life_hpc::detail {
namespace {

namespace fs = std::filesystem;

// A temporary file is named TARGET.life-hpc-HOST-PID-N.tmp, and is locked for as long as its writer lives.
constexpr std::string_view temporary_mark = ".life-hpc-";
constexpr std::string_view temporary_ending = ".tmp";

std::string hash_of_host() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format("{:08x}", static_cast<std::uint32_t>(std::hash<std::string_view>{}(host.data())));
}

/// Without locks, only a process of this machine can be known to be gone. `writer` begins with HOST-PID.
bool has_ended(const std::string& writer) {
    const std::string this_host = hash_of_host() + "-";
    if (!writer.starts_with(this_host)) return false;
    pid_t process = 0;
    std::from_chars(writer.data() + this_host.size(), writer.data() + writer.size(), process);
    return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

void remove_abandoned_temporaries(const fs::path& target) {
    const std::string prefix = name_beside(target, temporary_mark).filename();
    std::error_code error;
    for (fs::directory_iterator entry(target.has_parent_path() ? target.parent_path() : ".", error), end;
         !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (!name.starts_with(prefix) || !name.ends_with(temporary_ending)) continue;
        const int descriptor = open(entry->path().c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (descriptor < 0) continue;
        const LockResult lock = try_lock(descriptor, entry->path());
        if (lock == LockResult::taken ||
            (lock == LockResult::unsupported && has_ended(name.substr(prefix.size())))) {
            unlink(entry->path().c_str());
        }
        close(descriptor);
    }
}

/// Returns the descriptor and sets `name`, or returns -1 and sets errno.
int create_temporary(const fs::path& target, fs::path& name) {
    const std::string writer = fmt::format("{}{}-{}", temporary_mark, hash_of_host(), getpid());
    constexpr int max_attempts = 1000;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        name = name_beside(target, fmt::format("{}-{}{}", writer, attempt, temporary_ending));
        const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno == EEXIST) continue;
        if (descriptor < 0 || try_lock(descriptor, name) != LockResult::busy) return descriptor;
        close(descriptor);  // another writer found it in the instant before the lock, and is removing it
    }
    errno = EEXIST;
    return -1;
}

/// A named pipe has to wait for its reader, which a blocking open() would do deaf to any request to stop.
int open_special(const fs::path& target, bool is_pipe) {
    constexpr int microseconds_a_look = 10'000;
    for (;; usleep(microseconds_a_look)) {
        const int descriptor = open(target.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
        if (descriptor >= 0 || !is_pipe || errno != ENXIO) return descriptor;
        StopScope::check();
    }
}

/// The number behind a name such as /dev/stdout or /dev/fd/3, whose file must not be replaced; else -1.
int descriptor_named(const fs::path& path) {
    if (path == "/dev/stdout") return STDOUT_FILENO;
    if (path == "/dev/stderr") return STDERR_FILENO;
    const bool is_numbered = path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
    return is_numbered ? read_whole<int>(path.filename().string()).value_or(-1) : -1;
}

}  // namespace

std::string cannot_write(const fs::path& name) {
    return fmt::format("cannot write {}: {}", name.string(), std::strerror(errno));
}

void refuse_to_write(const fs::path& name) {
    const int cause = errno;
    throw FileError(cannot_write(name), cause);
}

void write_whole(const fs::path& target, std::string_view bytes) {
    AtomicFile file(target);
    file.write(bytes);
    file.commit();
}

bool is_special(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

bool is_stream(const fs::path& path) { return is_special(path) || descriptor_named(path) >= 0; }

AtomicFile::AtomicFile(const fs::path& target) : name_(target), target_(target), temporary_(target) {
    struct stat old {};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (const int open_already = descriptor_named(target); open_already >= 0) {
        descriptor_ = fcntl(open_already, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = open_special(target, S_ISFIFO(old.st_mode));
    } else if (exists ? access(target.c_str(), W_OK) == 0 : errno == ENOENT && !target.empty()) {
        target_ = follow_links(target);
        remove_abandoned_temporaries(target_);
        descriptor_ = create_temporary(target_, temporary_);
        if (exists && descriptor_ >= 0) fchmod(descriptor_, old.st_mode & 0777);
    }
    if (descriptor_ < 0 && (errno == ENOSPC || errno == EDQUOT)) fail();
    if (descriptor_ < 0) refuse_to_write(name_);
}

AtomicFile::~AtomicFile() {
    if (temporary_ != target_) unlink(temporary_.c_str());
    close(descriptor_);
}

void AtomicFile::write(std::string_view bytes) {
    if (!write_all(descriptor_, bytes)) fail();
    note_written(bytes.size());
}

void AtomicFile::note_written(std::size_t bytes) {
    constexpr std::size_t worth_starting = 8 << 20;
    if ((unsynced_ += bytes) < worth_starting) return;
    sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
    unsynced_ = 0;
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
