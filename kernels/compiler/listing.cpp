#include "kernels/compiler/listing.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <utility>

#include "kernels/gates.hpp"

namespace life_hpc::kernels {
namespace {

/// Goes through the two rows that open a column and one turn of the loop. When registers run out, the value
/// whose next use is furthest off gives way.
class Allocator {
public:
    Allocator(const Circuit& circuit, int registers, int pasts)
        : circuit_(circuit),
          pasts_(pasts),
          leads_(circuit.leads()),
          oldest_use_(circuit.nodes()),
          values_((end_row + Circuit::oldest) * circuit.nodes()),
          registers_(registers, none) {
        for (int row = 0; row < end_row + Circuit::oldest; ++row) {
            for_each_gate(row, [&](int node) {
                for (const Signal operand : circuit_.operands(node)) {
                    values_[value_of(operand, row)].uses.push_back(value_of({node}, row));
                    oldest_use_[operand.node] = std::max(oldest_use_[operand.node], operand.age);
                }
            });
            if (pasts > 0 && row >= first_row)
                values_[value_of(cell, row)].uses.push_back(value_of({0}, row + 1));
        }
    }

    Listing run() {
        code_ = &listing_.opening;
        for (int row = 0; row < first_row; ++row) compute_row(row);
        const std::vector<int> registers_at_start = registers_;
        const std::vector<Value> values_at_start = values_;
        for (int row = first_row; row < end_row; ++row) {
            code_ = &listing_.rows[row - first_row];
            compute_row(row);
        }
        code_ = &listing_.closing;
        restore(registers_at_start, values_at_start);
        listing_.stack_slots = static_cast<int>(slots_.size());
        return listing_;
    }

private:
    static constexpr int none = -1;
    static constexpr unsigned second_and_not_first = 0x4, either = 0xe;
    static constexpr int never = INT_MAX;
    /// Of the loop, counting from the row above the column.
    static constexpr int first_row = Circuit::oldest, end_row = first_row + Listing::turn;

    static constexpr Signal cell{Circuit::middle.node, 1};

    /// What a node gives in one row. Values are numbered in the order of their making.
    struct Value {
        std::vector<int> uses;
        bool in_memory = false;
    };

    int value_of(Signal signal, int row) const { return (row - signal.age) * circuit_.nodes() + signal.node; }

    template <class Visit>
    void for_each_gate(int row, Visit visit) const {
        for (int node = Circuit::inputs; node < circuit_.nodes(); ++node) {
            if (row + leads_[node] >= first_row) visit(node);
        }
    }

    int next_use(int value, int from) const {
        const std::vector<int>& uses = values_[value].uses;
        const auto use = std::lower_bound(uses.begin(), uses.end(), from);
        return use == uses.end() ? never : *use;
    }

    static Place in_column(int column, int row) {
        return row == 0 ? Place{Place::above_column, column} : Place{Place::in_column, column, row - 1};
    }

    /// After two rows, the output may have overwritten an input.
    bool stays_in_column(int node) const { return node < Circuit::inputs && oldest_use_[node] < 2; }

    Place home_of(int value) {
        const int node = value % circuit_.nodes();
        const int row = value / circuit_.nodes();
        if (stays_in_column(node)) return in_column(node, row);
        const std::pair key(node, oldest_use_[node] == 0 ? 0 : row % Listing::turn);
        return {Place::on_stack, slots_.try_emplace(key, slots_.size()).first->second};
    }

    int register_of(int value) const {
        const auto found = std::find(registers_.begin(), registers_.end(), value);
        return found == registers_.end() ? none : static_cast<int>(found - registers_.begin());
    }

    Place place_of(int value) {
        const int index = register_of(value);
        return index == none ? home_of(value) : Place{Place::in_register, index};
    }

    void move(Place to, Place from) { code_->push_back({std::nullopt, to, {from}}); }

    void keep_in_memory(int value) {
        if (!std::exchange(values_[value].in_memory, true)) move(home_of(value), place_of(value));
    }

    /// Empties a register that nothing needs from `now` on, or else the one that is needed last.
    int take_register(int now) {
        const auto need = [&](int value) { return value == none ? never : next_use(value, now); };
        const auto best = std::max_element(registers_.begin(), registers_.end(),
                                           [&](int a, int b) { return need(a) < need(b); });
        if (need(*best) != never) keep_in_memory(*best);
        *best = none;
        return static_cast<int>(best - registers_.begin());
    }

    int load(int value, Place from, int now) {
        const int index = take_register(now);
        move({Place::in_register, index}, from);
        registers_[index] = value;
        return index;
    }

    void compute_row(int row) {
        for (int input = 0; input < Circuit::inputs; ++input) {
            const int value = value_of({input}, row);
            values_[value].in_memory = stays_in_column(input);
            if (!stays_in_column(input) && !values_[value].uses.empty())
                load(value, in_column(input, row), value);
        }
        for_each_gate(row, [&](int node) { compute(node, row); });
        if (row < first_row) return;
        const int next = value_of({circuit_.nodes() - 1}, row);
        if (pasts_ > 0) hold_back_births(next, row);
        move(in_column(Place::output_column, row - 1), place_of(next));
    }

    /// Leaves `next` only where the cell is alive, or was not in any past.
    void hold_back_births(int next, int row) {
        const int alive = value_of(cell, row);
        values_[next].uses.push_back(next);
        if (register_of(alive) == none) load(alive, home_of(alive), next);
        const Place spare{Place::in_register, take_register(next)};
        Place past = in_column(Place::output_column, row - 1);
        if (pasts_ > 1) {
            move(spare, in_column(Place::output_column + 1, row - 1));
            code_->push_back({either, spare, {spare, std::exchange(past, spare)}, 2});
        }
        if (circuit_.arity() == 3) {
            code_->push_back({gates::c & (gates::b | ~gates::a),
                              place_of(next),
                              {place_of(next), place_of(alive), past},
                              3});
        } else {
            code_->push_back({second_and_not_first, spare, {place_of(alive), past}, 2});
            code_->push_back({second_and_not_first, place_of(next), {spare, place_of(next)}, 2});
        }
    }

    void compute(int node, int row) {
        const int now = value_of({node}, row);
        const int arity = circuit_.gate(node).arity;
        std::array<int, 3> in{};
        for (int i = 0; i < arity; ++i) in[i] = value_of(circuit_.operands(node)[i], row);
        unsigned table = circuit_.gate(node).table;
        const auto swap = [&](int i, int j) {
            std::swap(in[i], in[j]);
            table = with_inputs_swapped(table, i, j);
        };
        const auto ends = [&](int value) { return next_use(value, now + 1) == never; };

        if (arity == 3) {
            // The first operand is overwritten, and the last may stay in memory.
            const auto rank = [&](int value) { return 2 * !ends(value) + (register_of(value) == none); };
            for (int i = 1; i < 3; ++i) {
                if (rank(in[i]) < rank(in[0])) swap(0, i);
            }
            if (register_of(in[1]) == none) swap(1, 2);
        } else {
            // AND NOT inverts its first operand. The other gates treat both alike.
            const bool symmetric = with_inputs_swapped(table, 0, 1) == table;
            if (symmetric ? register_of(in[0]) == none : (table >> 1 & 1) != (table & 1)) swap(0, 1);
        }
        for (int i = arity - 2; i < arity; ++i) {
            const bool needed_soon = next_use(in[i], now + 1) < now + std::ssize(registers_);
            if (register_of(in[i]) == none && (i < arity - 1 || needed_soon))
                load(in[i], home_of(in[i]), now);
        }

        Instruction gate{table, {}, {}, arity};
        for (int i = 0; i < arity; ++i) gate.operands[i] = place_of(in[i]);
        if (arity == 2) {
            gate.to.index = take_register(now + 1);
        } else if (ends(in[0]) && gate.operands[0].kind == Place::in_register) {
            gate.to = gate.operands[0];
        } else {
            gate.operands[0] = gate.to = {Place::in_register, load(now, gate.operands[0], now)};
        }
        registers_[gate.to.index] = now;
        code_->push_back(gate);
    }

    /// Gives each value the place that its namesake had a turn ago.
    void restore(const std::vector<int>& old_registers, const std::vector<Value>& old_values) {
        const int turn = Listing::turn * circuit_.nodes();
        const int now = value_of({0}, end_row);
        const auto alive = [&](int value) { return value != none && next_use(value, now) != never; };
        for (int value = turn; value < now; ++value) {
            if (alive(value) && old_values[value - turn].in_memory) keep_in_memory(value);
        }
        std::map<int, int> wanted;
        for (int index = 0; index < std::ssize(registers_); ++index) {
            const int value = old_registers[index] == none ? none : old_registers[index] + turn;
            if (alive(value) && value != registers_[index]) wanted[index] = value;
        }
        while (!wanted.empty()) {
            auto next = std::find_if(wanted.begin(), wanted.end(), [&](const auto& wish) {
                return std::none_of(wanted.begin(), wanted.end(), [&](const auto& other) {
                    return other.second == registers_[wish.first];
                });
            });
            if (next == wanted.end()) {
                // Only rings are left. A spare register breaks one, or else memory does.
                next = wanted.begin();
                const int displaced = registers_[next->first];
                const auto spare = std::find_if_not(registers_.begin(), registers_.end(), alive);
                if (spare == registers_.end()) {
                    keep_in_memory(displaced);
                } else {
                    move({Place::in_register, static_cast<int>(spare - registers_.begin())},
                         place_of(displaced));
                    *spare = displaced;
                }
            }
            const auto [index, value] = *next;
            move({Place::in_register, index}, place_of(value));
            if (register_of(value) != none) registers_[register_of(value)] = none;
            registers_[index] = value;
            wanted.erase(next);
        }
    }

    const Circuit& circuit_;
    const int pasts_;
    std::vector<int> leads_, oldest_use_;
    std::vector<Value> values_;
    std::vector<int> registers_;
    std::map<std::pair<int, int>, int> slots_;
    Listing listing_;
    std::vector<Instruction>* code_ = nullptr;
};

}  // namespace

Listing allocate_registers(const Circuit& circuit, int registers, int pasts) {
    return Allocator(circuit, registers, pasts).run();
}

}  // namespace life_hpc::kernels
