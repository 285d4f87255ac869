#include "life_hpc/census.hpp"

#include "engine/analysis/objects/counts.hpp"
#include "engine/backends/table.hpp"
#include "engine/base/threads.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/run/file_names.hpp"

namespace life_hpc {

Census take_census(const Board& board, const Rule& rule, const Options& options,
                   const std::function<bool()>& cancelled) {
    detail::check_options(options);
    detail::check_census(detail::model_of(board, rule));
    detail::check_has_states(board, rule);
    return detail::count_objects(board, rule, detail::find_kernel(options.kernel),
                                 detail::resolve_threads(options.threads), cancelled);
}

void write_census(const std::filesystem::path& path, const Census& census) {
    detail::check_csv_name(path);
    std::string text = "apgcode,name,count\n";
    for (const CensusRow& row : census) text += fmt::format("{},{},{}\n", row.apgcode, row.name, row.count);
    detail::write_whole(path, text);
}

}  // namespace life_hpc
