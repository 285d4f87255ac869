#pragma once

#include "engine/io/files/series_file.hpp"
#include "life_hpc/geometry.hpp"

namespace life_hpc::detail {

/// The CSV of a run's statistics.
class StatsFile final : public SeriesFile {
public:
    struct Row {
        std::uint64_t generation;
        __uint128_t population;
        Activity counts{};                    ///< for the added columns
        std::vector<std::uint64_t> states{};  ///< likewise, if there are more than two
    };

    StatsFile(const std::string& path, const Sampling& sampling, Size size, int states,
              const std::vector<std::string>& columns);

    void start(const Row& first);
    void add(std::span<const Row> samples);
    void finish(const Row& last, const std::filesystem::path& name);
    bool has_rows() const { return !file_.empty(); }

private:
    void read(bool finished, const Reader& reader) const override;
    void copy_finished(const Prefix& kept) override { file_.append_from_target(kept.bytes); }
    [[noreturn]] void refuse_settings(const State& saved) const override;
    void check_settings_in(const std::filesystem::path& file) const override;

    static void extend(Prefix& prefix, std::string_view line, std::uint64_t generation);
    std::string row(const Row& sample) const;

    Size size_;
    std::string header_;
    std::vector<Activity::Column> columns_;  // null for the states
};

}  // namespace life_hpc::detail
