// Checks of the files that some work names, before it begins. All throw InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace life_hpc::detail {

struct NamedFile {
    /// What the work keeps beside it.
    enum class Beside { nothing, partial, lock };

    std::string_view setting;
    std::string path;
    Beside beside = Beside::nothing;
    bool may_replace_input = false;
};

/// That they can be written, and are neither each other nor the input.
void check_names(std::span<const NamedFile> files, const std::optional<std::string>& input = {});
/// That a CSV file of this name would replace no board, picture or checkpoint.
void check_csv_name(const std::filesystem::path& path);

}  // namespace life_hpc::detail
