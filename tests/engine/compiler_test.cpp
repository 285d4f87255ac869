// The rule compiler's parts. The stepping tests run what it makes on boards.
#include "kernels/compiler/compiler.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include "kernels/compiler/machine_code.hpp"
#include "kernels/compiler/synthesis.hpp"
#include "life_hpc/simulation.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/seeds.hpp"

namespace {
bool refuses_executable_memory = false;
thread_local std::vector<int> protections;
}  // namespace

extern "C" int __real_mprotect(void* pages, std::size_t size, int protection);
extern "C" int __wrap_mprotect(void* pages, std::size_t size, int protection) {
    protections.push_back(protection);
    return refuses_executable_memory ? -1 : __real_mprotect(pages, size, protection);
}

namespace life_hpc::test {
namespace {

using kernels::Circuits;
using Way = kernels::CompiledRule::Way;

std::vector<const kernels::Kernel*> emitting_kernels() {
    std::vector<const kernels::Kernel*> all = kernels::supported_kernels();
    std::erase_if(all, [](const auto* kernel) { return kernel->circuits <= Circuits::interpreted; });
    return all;
}

/// Constant ones, each single cell and its inverse, and random ones of each kind.
std::vector<Rule> rules_to_compile() {
    std::vector<Rule> rules{Rule::parse("B/S"), Rule::parse("B012345678/S012345678")};
    for (unsigned cell = 0; cell < 18; ++cell) {
        rules.push_back(Rule::from_table(
            kernels::RuleTable::of([&](unsigned around) { return (around >> cell / 2 ^ cell) & 1; }).bits));
    }
    std::mt19937_64 random(seed_or(17));
    for (const RuleKind kind : rule_kinds) {
        for (int i = 0; i < (kind <= RuleKind::hexagonal ? 100 : 6); ++i)
            rules.push_back(random_rule(kind, random));
    }
    return rules;
}

TEST(Compiler, GivesEveryRuleMachineCodeThatPassesItsCheck) {
    if (emitting_kernels().empty()) GTEST_SKIP() << "this processor has no emitter";
    for (const kernels::Kernel* kernel : emitting_kernels()) {
        for (const Rule& rule : rules_to_compile())
            ASSERT_EQ(kernels::compile({rule.table()}, *kernel)->way, Way::machine_code)
                << kernel->name << " " << rule.to_string();
    }
}

// One that failed its check would only be slower, which no other test could tell.
TEST(Compiler, HoldsBackBirthsInMachineCodeWithEitherAdder) {
    if (emitting_kernels().empty()) GTEST_SKIP() << "this processor has no emitter";
    const std::vector<Rule> rules = rules_to_compile();
    for (const kernels::Kernel* kernel : emitting_kernels()) {
        for (std::size_t i = 0; i < rules.size(); i += i < 20 ? 1 : 4) {
            const kernels::RuleTable rule{rules[i].table()};
            const auto adder = i / 4 % 2 == 0 ? kernels::Adder::two_gates : kernels::Adder::three_gates;
            const kernels::Circuit circuit =
                kernels::find_circuit(rule, kernel->circuits == Circuits::avx512 ? 3 : 2, adder);
            for (int pasts = 0; pasts <= kernels::most_pasts; ++pasts) {
                const kernels::MachineCode code = kernels::emit(circuit, kernel->circuits, pasts);
                ASSERT_TRUE(kernels::follows(code.function, kernel->lanes, rule, pasts))
                    << kernel->name << " " << rules[i].to_string() << " " << pasts;
            }
        }
        const kernels::RuleTable seeds{Rule::parse("B2/S").table()};
        const kernels::Automaton automaton = kernels::compile_automaton({seeds, seeds}, 4, *kernel);
        ASSERT_TRUE(automaton.with_pasts);
        EXPECT_FALSE(kernels::follows(automaton.with_pasts->function, kernel->lanes, seeds, 1));
    }
}

TEST(Compiler, ChecksNoticeAnySingleWrongNeighbourhood) {
    const kernels::RuleTable rule{Rule::parse("B2-a/S12").table()};
    for (const int arity : {2, 3}) EXPECT_EQ(kernels::find_circuit(rule, arity).rule(), rule);
    for (const kernels::Kernel* kernel : emitting_kernels()) {
        const auto compiled = kernels::compile(rule, *kernel);
        for (unsigned around = 0; around < 512; ++around) {
            kernels::RuleTable other = rule;
            other.bits[around / 64] ^= 1ULL << around % 64;
            ASSERT_FALSE(kernels::follows(compiled->function, kernel->lanes, other)) << around;
        }
    }
}

// The stepping tests compare one of them, whichever suits this processor, with the reference.
TEST(Compiler, LifeIsTheSameWithEitherAdder) {
    if (kernels::supported_kernels().front()->circuits != Circuits::avx512)
        GTEST_SKIP() << "this processor lacks AVX-512";
    using kernels::CompiledRule;
    CompiledRule two_gates{Way::life, {}}, three_gates{Way::life, {}};
    kernels::emit_avx512_life(two_gates, kernels::Adder::two_gates);
    kernels::emit_avx512_life(three_gates, kernels::Adder::three_gates);

    constexpr int most_folds = 14, columns = 5;
    struct alignas(64) Ring {
        std::array<kernels::Word, columns * most_folds * 8> words;
    };
    std::mt19937_64 random(seed_or(18));
    for (const auto run : {&CompiledRule::run_across_lanes, &CompiledRule::run_by_lane}) {
        for (int folds = 2; folds <= most_folds; ++folds) {
            Ring before;
            std::ranges::generate(before.words, std::ref(random));
            const auto stepped = [&](const CompiledRule& life) {
                Ring ring = before;
                kernels::Lookahead ahead;
                (life.*run)({&ring, columns - 2, folds, sizeof ring / columns, &ring, &ring + 1, &ahead});
                return ring.words;
            };
            ASSERT_NE(stepped(two_gates), before.words) << folds;
            ASSERT_EQ(stepped(three_gates), stepped(two_gates)) << folds;
        }
    }
}

TEST(Compiler, KeepsCircuitsSmall) {
    // Life's own circuits have 15 and 8 gates, and a rule's speed is about inverse to its count.
    for (const auto& [rule, binary, ternary] : {std::tuple("B36/S23", 22, 11),
                                                {"B3678/S34678", 22, 11},
                                                {"B2/S34H", 22, 11},
                                                {"B3/S2-i34q", 60, 30},
                                                {"B2-a/S12", 60, 30}}) {
        EXPECT_LE(kernels::find_circuit({Rule::parse(rule).table()}, 2).gates(), binary) << rule;
        EXPECT_LE(kernels::find_circuit({Rule::parse(rule).table()}, 3).gates(), ternary) << rule;
    }
}

TEST(Compiler, CompilesOnceIntoMemoryThatCannotBeWritten) {
    for (const kernels::Kernel* kernel : emitting_kernels()) {
        protections.clear();
        const kernels::RuleTable rule{Rule::parse("B35y/S1e23").table()};
        const auto first = kernels::compile(rule, *kernel);
        EXPECT_EQ(kernels::compile(rule, *kernel), first);
        EXPECT_EQ(protections, std::vector{PROT_READ | PROT_EXEC});
    }
    std::istringstream mappings(read_file("/proc/self/maps"));
    int executable = 0;
    for (std::string range, rights, rest; std::getline(mappings >> range >> rights, rest);) {
        executable += rights[2] == 'x' ? 1 : 0;
        EXPECT_NE(rights.substr(1, 2), "wx") << rest;
    }
    EXPECT_GT(executable, 0);
}

TEST(Compiler, RulesRunWhereExecutableMemoryIsRefused) {
    refuses_executable_memory = true;
    for (const auto& [text, way] : {std::pair("B357/S1246", Way::count), {"B2e3-q/S1c23", Way::script}}) {
        const Rule rule = Rule::parse(text);
        const Board board = Board::random(300, 200);
        Simulation simulation(board, rule);
        NaiveLife naive(board, rule);
        simulation.advance(70);
        naive.advance(70);
        EXPECT_TRUE(same_cells(simulation.board(), naive.board()));
        EXPECT_EQ(kernels::compile({rule.table()}, *kernels::supported_kernels().front())->way, way);
    }
    refuses_executable_memory = false;
}

}  // namespace
}  // namespace life_hpc::test
