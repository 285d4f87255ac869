#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace life_hpc::detail {

/// A file that ends up complete or untouched: written beside its target, then synced and renamed over it.
/// A target that is a symbolic link is followed; one that is a device or a pipe is written directly.
/// Opening one removes the temporary files that killed writers of the same target left behind.
class AtomicFile {
public:
    /// Throws InputError if the target cannot be written, or ResourceError if that is for want of space.
    explicit AtomicFile(const std::filesystem::path& target);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    /// Without commit(), discards what was written.
    ~AtomicFile();

    /// Unbuffered. Throws ResourceError.
    void write(std::string_view bytes);
    /// Where the bytes go until commit(), for libraries that open their files themselves.
    const std::filesystem::path& temporary_path() const { return temporary_; }
    /// For those too: the disk then works while they encode, instead of only in commit().
    void note_written(std::size_t bytes);
    /// Throws ResourceError.
    void commit();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path name_;  // as the user spelt it
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
    std::size_t unsynced_ = 0;
};

/// All of an AtomicFile's life.
void write_whole(const std::filesystem::path& target, std::string_view bytes);

/// Whether this is a pipe or a device.
bool is_special(const std::filesystem::path& path);
/// Whether it is that or an open descriptor, which may block and cannot be read back.
bool is_stream(const std::filesystem::path& path);

/// The message for what errno says.
std::string cannot_write(const std::filesystem::path& name);
/// Throws FileError with that message.
[[noreturn]] void refuse_to_write(const std::filesystem::path& name);

/// Throws InputError if `target` could not be written, and leaves it as it is.
void check_writable(const std::filesystem::path& target);

}  // namespace life_hpc::detail
