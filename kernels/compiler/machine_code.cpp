#include "kernels/compiler/machine_code.hpp"

#ifndef __x86_64__
life_hpc::kernels::MachineCode life_hpc::kernels::emit(const Circuit& /*circuit*/, Circuits /*kind*/,
                                                       int /*pasts*/) {
    return {};
}
#else
#include <xbyak/xbyak.h>

#include "kernels/compiler/executable.hpp"
#include "kernels/compiler/listing.hpp"

namespace life_hpc::kernels {
namespace {

class Assembler : public Xbyak::CodeGenerator {
public:
    static constexpr std::size_t most_bytes_an_instruction = 24;  // an inverted gate takes two

    Assembler(void* memory, std::size_t size, bool avx512)
        : CodeGenerator(size, memory), avx512_(avx512), vector_bytes_(avx512 ? 64 : 32) {}

    void write(const Listing& listing) {
        Xbyak::Label loop, end;
        push(rbp);
        mov(rbp, rsp);
        and_(rsp, -vector_bytes_);
        sub(rsp, listing.stack_slots * vector_bytes_);
        imul(rax, rows_left_, vector_bytes_);
        write(listing.opening);
        align(16);
        L(loop);
        for (const std::vector<Instruction>& row : listing.rows) {
            write(row);
            dec(rows_left_);
            jz(end, T_NEAR);
        }
        write(listing.closing);
        for (const Xbyak::Reg64& column : columns_) add(column, Listing::turn * vector_bytes_);
        jmp(loop, T_NEAR);
        L(end);
        leave();
        ret();
        align(vector_bytes_);
        L(ones_);
        for (int i = 0; i < vector_bytes_; ++i) db(0xff);
    }

private:
    Xbyak::Xmm vector(Place place) const {
        return Xbyak::Xmm(place.index, avx512_ ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM,
                          8 * vector_bytes_);
    }

    Xbyak::Address address(Place place) const {
        if (place.kind == Place::on_stack) return ptr[rsp + place.index * vector_bytes_];
        if (place.kind == Place::above_column) return ptr[columns_[place.index] + rax + vector_bytes_];
        return ptr[columns_[place.index] + place.row * vector_bytes_];
    }

    void write(const std::vector<Instruction>& instructions) {
        for (const Instruction& instruction : instructions) {
            const Place last = instruction.operands[instruction.arity - 1];
            if (instruction.to.kind != Place::in_register) {
                vmovaps(address(instruction.to), vector(last));
            } else if (last.kind == Place::in_register) {
                write(instruction, vector(last));
            } else {
                write(instruction, address(last));
            }
        }
    }

    void write(const Instruction& instruction, const Xbyak::Operand& last) {
        const Xbyak::Xmm to = vector(instruction.to);
        if (!instruction.table) return vmovaps(to, last);
        const unsigned table = *instruction.table;
        if (instruction.arity == 3)
            return vpternlogq(to, vector(instruction.operands[1]), last, with_inputs_swapped(table, 0, 2));
        const Xbyak::Xmm first = vector(instruction.operands[0]);
        const bool inverted = (table & 1) != 0;
        switch (inverted ? table ^ 0xf : table) {
            case 0x0:
                exclusive_or(to, first, first);
                break;
            case 0x4:
                avx512_ ? vpandnq(to, first, last) : vpandn(to, first, last);
                break;
            case 0x6:
                exclusive_or(to, first, last);
                break;
            case 0x8:
                avx512_ ? vpandq(to, first, last) : vpand(to, first, last);
                break;
            case 0xc:
                vmovaps(to, last);
                break;
            default:
                avx512_ ? vporq(to, first, last) : vpor(to, first, last);
                break;  // 0xe: Listing leaves no other
        }
        if (inverted) exclusive_or(to, to, ptr[rip + ones_]);
    }

    void exclusive_or(const Xbyak::Xmm& to, const Xbyak::Xmm& first, const Xbyak::Operand& second) {
        avx512_ ? vpxorq(to, first, second) : vpxor(to, first, second);
    }

    const bool avx512_;
    const int vector_bytes_;
    // A ColumnFunction's arguments.
    const std::array<Xbyak::Reg64, 5> columns_{rdi, rsi, rdx, rcx, r9};
    const Xbyak::Reg64 rows_left_ = r8;
    Xbyak::Label ones_;
};

}  // namespace

MachineCode emit(const Circuit& circuit, Circuits kind, int pasts) {
    const bool avx512 = kind == Circuits::avx512;
    const Listing listing = allocate_registers(circuit, avx512 ? 32 : 16, pasts);
    constexpr std::size_t frame = 16;
    std::size_t instructions = frame + listing.opening.size() + listing.closing.size();
    for (const std::vector<Instruction>& row : listing.rows) instructions += row.size();
    const std::size_t size = instructions * Assembler::most_bytes_an_instruction;

    const std::shared_ptr<void> memory =
        executable_pages(size, [&](void* pages) { Assembler(pages, size, avx512).write(listing); });
    return {reinterpret_cast<ColumnFunction*>(memory.get()), memory};
}

}  // namespace life_hpc::kernels
#endif
