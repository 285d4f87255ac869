#include "engine/run/run_state.hpp"

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"

namespace life_hpc::detail {
namespace {

Board copy_of(const Board& board) {
    if (!tree_of(board)) require_memory(tiles_of(board).tile_bytes(), "a copy of the board");
    return board;
}

/// The last value is missing if the run has had only one generation.
std::vector<std::uint64_t> array_of(const Universe::Recent& recent) {
    std::vector values{*recent.births, *recent.deaths, *recent.next_activity};
    if (recent.activity) values.push_back(*recent.activity);
    return values;
}

Universe::Recent recent_from(const std::vector<std::uint64_t>& values) {
    if (values.size() < 3) throw InputError("the saved births and deaths are damaged");
    return {values[0], values[1], values.size() > 3 ? std::optional(values[3]) : std::nullopt, values[2]};
}

/// Each string's length, and then its bytes in whole words.
std::vector<std::uint64_t> array_of(const Notes& notes) {
    std::vector<std::uint64_t> words;
    const auto add = [&](const std::string& text) {
        words.push_back(text.size());
        const std::size_t start = words.size();
        words.resize(start + divide_up(std::ssize(text), sizeof(Word)));
        text.copy(reinterpret_cast<char*>(words.data() + start), text.size());
    };
    add(notes.name);
    add(notes.author);
    std::ranges::for_each(notes.comments, add);
    return words;
}

}  // namespace

Notes notes_in(const NamedArrays& arrays) {
    if (!arrays.contains(notes_array)) return {};
    std::span<const std::uint64_t> words = arrays.at(notes_array);
    const auto next = [&] {
        if (words.empty() || words[0] > words.subspan(1).size_bytes())
            throw InputError("the saved comments are damaged");
        std::string text(reinterpret_cast<const char*>(words.data() + 1), words[0]);
        words = words.subspan(1 + divide_up(std::ssize(text), sizeof(Word)));
        return text;
    };
    Notes notes{next(), next()};
    while (!words.empty()) notes.comments.push_back(next());
    return notes;
}

RunState::RunState(Board board, const Origin& start, const Setup& setup, AlgorithmMaker make)
    : universe(std::move(board), start.generation, setup, std::move(make)), origin(start) {}

RunState::RunState(Board board, const CheckpointReader& checkpoint, const NamedArrays& arrays,
                   const Options& options)
    : universe(std::move(board), checkpoint.header().generation,
               {checkpoint.header().model, options, arrays.contains(edge_array)}, make_algorithm),
      origin(checkpoint.header().origin),
      notes(notes_in(arrays)) {
    if (const auto saved = arrays.find(recent_array); saved != arrays.end())
        universe.recall(recent_from(saved->second));
    if (!arrays.contains(search_array)) return;
    if (keeps_first_board()) first_board_ = checkpoint.board(threads(), Layer::first_cells);
    search.emplace(universe, std::bind_front(&RunState::replay_first_board, this), arrays.at(search_array));
}

RunState::RunState(const RunState& other)
    : universe(copy_of(other.universe.board()), other.universe.generation(),
               {.model = other.universe.setup().model,
                .options = other.universe.setup().options,
                .reached_edge = other.universe.status().reached_edge,
                .threads_are_default = other.universe.setup().threads_are_default},
               make_algorithm),
      origin(other.origin),
      notes(other.notes) {
    universe.recall(other.universe.recent());
    if (other.first_board_) first_board_ = copy_of(*other.first_board_);
    if (other.search)
        search.emplace(universe, std::bind_front(&RunState::replay_first_board, this), other.search->state());
}

RunState& RunState::idle() {
    if (running) throw InputError("a hook cannot change the run that called it: cancel that first");
    return *this;
}

void RunState::advance(std::uint64_t generations, SampleLog* log) {
    if (generations > 0) end_search();
    universe.advance(generations, log);
}

void RunState::advance_slice(std::uint64_t suggested, std::uint64_t most, SampleLog* log) {
    end_search();
    universe.advance_slice(suggested, most, log);
}

bool RunState::skip_cycles(std::uint64_t goal, const SampleLog* log) {
    const std::uint64_t period = universe.status().period;
    if (log) goal = std::min(goal, log->sampling.next_after(universe.generation()) - 1);
    if (period == 0 || (log && log->counts_turnover) || goal - universe.generation() < period) return false;
    advance((goal - universe.generation()) / period * period, nullptr);
    return true;
}

void RunState::check_counts_turnover() const {
    choose_backend(
        {.model = universe.setup().model, .options = universe.setup().options, .counts_turnover = true});
}

Activity RunState::recent_counts() const {
    const Universe::Recent& recent = universe.recent();
    return {universe.generation(), 0, recent.births, recent.deaths, recent.activity};
}

void RunState::begin_new_run() {
    end_search();
    origin = {.generation = universe.generation()};
}

void RunState::begin_search() {
    if (search) return;
    check_can_settle(universe.setup().model);
    if (origin.generation != universe.generation()) begin_new_run();
    if (keeps_first_board()) first_board_ = universe.board();
    origin.digest = universe.running_digest();
    search.emplace(universe, std::bind_front(&RunState::replay_first_board, this));
}

void RunState::end_search() {
    search.reset();
    first_board_.reset();
}

Board RunState::replay_first_board() const {
    if (first_board_) return *first_board_;
    return Board::random(origin.soup_width, origin.soup_height, universe.board().boundary(),
                         origin.soup.value(), threads());
}

void RunState::save(const std::filesystem::path& path, NamedArrays arrays) const {
    arrays.try_emplace(goal_array, 1, universe.generation());
    if (search) arrays[search_array] = search->state();
    if (universe.recent().births) arrays[recent_array] = array_of(universe.recent());
    if (universe.status().reached_edge) arrays[edge_array] = {1};
    if (notes != Notes()) arrays[notes_array] = array_of(notes);
    write_checkpoint(
        path,
        {universe.board(), universe.setup().model.rule, universe.generation(), origin, std::move(arrays),
         first_board_ ? &*first_board_ : nullptr, universe.setup().model.randomness},
        threads());
}

}  // namespace life_hpc::detail
