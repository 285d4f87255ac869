#include "life_hpc/simulation.hpp"

#include <utility>

namespace life_hpc {

class detail::Stepper {
public:
    Board board;
    Rule rule;
    std::uint64_t generation;
};

Simulation::Simulation(Board board, const Rule& rule, const Options&, std::uint64_t generation)
    : stepper_(new detail::Stepper{std::move(board), rule, generation}) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance(std::uint64_t generations) {
    for (; generations > 0; --generations, ++stepper_->generation) {
        const Board& now = stepper_->board;
        const auto width = now.width(), height = now.height();
        const bool torus = now.boundary() == Boundary::torus;
        Board next(width, height, now.boundary());
        const Rect box =
            now.boundary() == Boundary::open ? now.live_box() : Rect{1, 1, width - 2, height - 2};
        for (auto y = std::max<std::int64_t>(box.y - 1, 0); y <= box.y + box.height; ++y) {
            for (auto x = std::max<std::int64_t>(box.x - 1, 0); x <= box.x + box.width; ++x) {
                int neighbours = 0;
                for (int i = 0; i < 9; ++i) {
                    auto nx = x + i % 3 - 1, ny = y + i / 3 - 1;
                    if (torus) nx = (nx + width) % width, ny = (ny + height) % height;
                    neighbours +=
                        i != 4 && nx >= 0 && ny >= 0 && nx < width && ny < height && now.get(nx, ny);
                }
                if (stepper_->rule.next_state(now.get(x, y), neighbours)) next.set(x, y);
            }
        }
        stepper_->board = std::move(next);
    }
}

void Simulation::set(std::int64_t x, std::int64_t y, bool alive) { stepper_->board.set(x, y, alive); }
const Board& Simulation::board() const { return stepper_->board; }
const Rule& Simulation::rule() const { return stepper_->rule; }
std::uint64_t Simulation::generation() const { return stepper_->generation; }

}  // namespace life_hpc
