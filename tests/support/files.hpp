#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace life_hpc::test {

/// A fresh folder that is removed with all in it.
class TempDir {
public:
    TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;
    ~TempDir();

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(std::string_view name) const { return path_ / name; }
    /// Writes a file, making its folders, and returns its path.
    std::string write(std::string_view name, std::string_view content) const;
    /// The names in the folder, sorted.
    std::vector<std::string> names() const;

private:
    std::filesystem::path path_;
};

/// Throws if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

/// The path of a file in the source tree.
std::string source_file(std::string_view relative);

}  // namespace life_hpc::test
