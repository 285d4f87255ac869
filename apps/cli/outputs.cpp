#include "apps/cli/outputs.hpp"

#include <cstring>
#include <iostream>
#include <set>

#include "apps/cli/console.hpp"
#include "apps/cli/signals.hpp"
#include "engine/base/format.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/encoding.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc::cli {
namespace {

namespace fs = std::filesystem;
using detail::PatternFile;

bool is_cells(const std::string& path) { return has_extension(path, ".cells"); }

/// A message is a plain header and then some bytes.
template <class Header>
void send_with(const Team::Receiver& send, const Header& header, Team::Bytes bytes,
               std::vector<std::uint8_t>& buffer) {
    buffer.resize(sizeof header + bytes.size());
    std::memcpy(buffer.data(), &header, sizeof header);
    std::memcpy(buffer.data() + sizeof header, bytes.data(), bytes.size());
    send(buffer);
}

template <class Plain>
Plain take_from(Team::Bytes& message) {
    Plain value;
    std::memcpy(&value, message.data(), sizeof value);
    message = message.subspan(sizeof value);
    return value;
}

/// `writer` is null except on the leader.
void write_tiles(Team& team, const Board& board, const std::unique_ptr<detail::TileWriter>& writer) {
    std::vector<std::uint8_t> buffer;
    team.gather(
        Team::Order::top_to_bottom,
        [&](const Team::Receiver& send) {
            for (const auto& [pos, tile] : detail::grid_of(board).tiles_in_reading_order()) {
                send_with(send, pos, {reinterpret_cast<const std::uint8_t*>(tile), sizeof *tile}, buffer);
            }
        },
        [&](Team::Bytes message) {
            StopSignals::throw_if_received();
            const auto pos = take_from<detail::TilePos>(message);
            writer->add(pos, take_from<detail::Tile>(message));
        });
    if (writer) writer->finish();
}

void check_output_paths(const RunRequest& request) {
    std::set<fs::path> named;
    const auto note = [&](const std::string& path) {
        std::error_code ignored;
        if (!named.insert(fs::weakly_canonical(fs::absolute(path, ignored), ignored)).second &&
            !fs::is_other(path, ignored)) {
            throw InputError(fmt::format("{} is named for two outputs", path));
        }
    };
    for (const std::string& path : request.outputs) {
        if (has_extension(path, ".h5")) {
            detail::check_checkpoint_writable(path);
        } else if (has_extension(path, ".png") || detail::pattern_file_kind(path) != PatternFile::none) {
            detail::check_writable(path);
        } else {
            throw InputError(fmt::format(
                "cannot write {}: its name must end in .rle, .rle.gz, .cells, .png or .h5", path));
        }
        note(path);
    }
    if (request.animation && !has_extension(*request.animation, ".gif")) {
        throw InputError(
            fmt::format("cannot write {}: an animation's name must end in .gif", *request.animation));
    }
    for (const auto& path : {request.animation, request.stats, request.checkpoint}) {
        if (!path) continue;
        detail::check_writable(*path);
        note(*path);
    }
    const auto spare_input = [&](std::string_view option, const std::string& path) {
        if (std::error_code ignored; request.input && fs::equivalent(path, *request.input, ignored)) {
            throw InputError(fmt::format("{} would overwrite the INPUT, {}", option, path));
        }
    };
    if (request.stats) spare_input("--stats", *request.stats);
    if (request.checkpoint && !is_checkpoint(*request.checkpoint))
        spare_input("--checkpoint", *request.checkpoint);
}

}  // namespace

OutputClaim::OutputClaim(const RunRequest& request) {
    check_output_paths(request);
    for (const std::string& path : request.outputs) {
        if (has_extension(path, ".h5")) locks_.emplace_back(path);
    }
    if (!request.checkpoint) return;
    if (!locks_.emplace_back(*request.checkpoint).enforced()) {
        warn("this file system has no locks, so a second run on the same checkpoint would go unnoticed");
    }
    if (!fs::exists(*request.checkpoint)) return;
    resumes_ = request.resume;
    if (!request.resume && !request.overwrite) {
        throw InputError(
            fmt::format("{} exists: add --resume to continue its run, or --overwrite to start afresh",
                        *request.checkpoint));
    }
}

void check_outputs_suit(const RunRequest& request, const Board& board) {
    if ((request.print || has_output(request, ".cells")) && board.boundary() != Boundary::open) {
        detail::require_printable(board.width(), board.height());
    }
    if (request.view.cells) detail::frame_picture(board, {}, request.view);
}

detail::Picture draw(Team& team, const detail::Stepper& stepper, const detail::Framing& framing) {
    if (team.size() == 1) return detail::render(stepper.board(), framing, stepper.threads());
    detail::CountImage image =
        detail::count_cells(stepper.board(), framing.cells, framing.grid, stepper.threads());
    team.add_up(image.counts);
    return team.leads() ? detail::develop(image, framing) : detail::Picture{};
}

void save_checkpoint(Team& team, const std::string& path, const detail::Stepper& stepper,
                     const Origin& origin, const detail::NamedArrays& arrays, const Board* first_board) {
    const auto gather_chunks = [&](const Board& share, const detail::ChunkSink& sink) {
        detail::Totals totals;
        std::vector<std::uint8_t> buffer;
        team.gather(
            Team::Order::any,
            [&](const Team::Receiver& send) {
                totals = detail::pack_chunks(detail::grid_of(share), {}, stepper.threads(),
                                             [&](const detail::ChunkEntry& entry, Team::Bytes bytes) {
                                                 send_with(send, entry, bytes, buffer);
                                             });
            },
            [&](Team::Bytes message) {
                const auto entry = take_from<detail::ChunkEntry>(message);
                sink(entry, message);
            });
        return team.sum_of(totals);
    };
    detail::write_checkpoint(
        path, {stepper.board(), stepper.rule(), stepper.generation(), origin, arrays, first_board},
        gather_chunks, team.leads());
}

void write_outputs(Team& team, const RunRequest& request, const detail::Stepper& stepper,
                   const Origin& origin) {
    if (request.outputs.empty() && !request.print) return;
    const Board& board = stepper.board();
    const Rect box = team.live_box(board);
    // Rows come last: an open board may have outgrown them, which must not cost the other outputs.
    std::vector<std::string> paths = request.outputs;
    std::stable_partition(paths.begin(), paths.end(), std::not_fn(is_cells));
    for (const std::string& path : paths) {
        if (has_extension(path, ".h5")) {
            save_checkpoint(team, path, stepper, origin);
        } else if (has_extension(path, ".png")) {
            const detail::Picture picture =
                draw(team, stepper, detail::frame_picture(board, box, request.view));
            if (team.leads()) detail::encode_png(path, picture);
        } else {
            write_tiles(team, board,
                        team.leads()
                            ? detail::pattern_writer(path, board, box, stepper.rule(), stepper.generation())
                            : nullptr);
        }
    }
    if (request.print)
        write_tiles(team, board, team.leads() ? detail::row_printer(std::cout, board, box) : nullptr);
}

}  // namespace life_hpc::cli
