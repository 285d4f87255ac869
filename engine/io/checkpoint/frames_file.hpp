#pragma once

#include <fstream>

#include "engine/io/checkpoint/frames_archive.hpp"
#include "engine/io/files/series_file.hpp"

namespace life_hpc::detail {

/// A run's frames. A kill would ruin an HDF5 file that is being added to, so the compressed chunks collect in
/// a plain log, and become HDF5 at the end.
class FramesFile final : public SeriesFile {
public:
    /// Unless it is `resumable`, the log keeps no name.
    FramesFile(const std::string& path, const FramesHeader& header, const Sampling& sampling, bool resumable);

    void start();
    void add_chunk(const ChunkEntry& entry, std::span<const std::uint8_t> bytes);
    void end_frame(std::uint64_t generation);
    void finish(const std::filesystem::path& name);

private:
    void read(bool finished, const Reader& reader) const override;
    void copy_finished(const Prefix& kept) override;
    [[noreturn]] void refuse_settings(const State& saved) const override;

    static void extend(Prefix& prefix, const ChunkEntry& entry, std::span<const std::uint8_t> chunk);
    static void extend(Prefix& prefix, std::uint64_t generation);
    void read_log(const FrameSink& sink) const;
    void read_finished(const FrameSink& sink) const { read_frames(file_.target(), header_, sink); }
    void append(const ChunkEntry& entry, std::span<const std::uint8_t> bytes);

    mutable std::ifstream log_reader_;
    FramesHeader header_;
    bool resumable_;
    std::string buffer_;
};

}  // namespace life_hpc::detail
