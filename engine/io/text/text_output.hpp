#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string_view>

namespace life_hpc::detail {

/// Where a writer's text goes, in large pieces. Both methods throw ResourceError.
class TextOutput {
public:
    virtual ~TextOutput() = default;
    virtual void write(std::string_view text) = 0;
    virtual void finish() = 0;
};

std::unique_ptr<TextOutput> stream_output(std::ostream& stream);
/// Gzipped if its name says so.
std::unique_ptr<TextOutput> file_output(const std::filesystem::path& path);

}  // namespace life_hpc::detail
