#include "kernels/kernel.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace life_hpc::kernels {

Word* Scratch::words(std::size_t count) {
    if (count <= capacity_) return memory_.get();
    // One huge page costs fewer faults than many small ones, and never competes with itself for the cache.
    constexpr std::size_t huge_page = 2 << 20;
    const std::size_t alignment = count * sizeof(Word) >= huge_page / 8 ? huge_page : 64;
    const std::size_t bytes =
        (std::max(count, 2 * capacity_) * sizeof(Word) + alignment - 1) / alignment * alignment;
    capacity_ = 0;
    memory_.reset(static_cast<Word*>(std::aligned_alloc(alignment, bytes)));
    if (!memory_) throw std::bad_alloc();
    if (alignment == huge_page) madvise(memory_.get(), bytes, MADV_HUGEPAGE);
    capacity_ = bytes / sizeof(Word);
    return memory_.get();
}

std::vector<const Kernel*> supported_kernels() {
    std::vector<const Kernel*> kernels{
#ifdef __x86_64__
        &avx512_kernel, &avx2_kernel,
#endif
        &portable_kernel, &reference_kernel};
    std::erase_if(kernels, [](const Kernel* kernel) { return !kernel->supported(); });
    return kernels;
}

const Kernel& without_compiler(const Kernel& kernel) {
    static const std::vector<Kernel> twins = [] {
        std::vector<Kernel> all;
        for (const Kernel* one : supported_kernels())
            all.emplace_back(*one).circuits = std::min(one->circuits, Circuits::interpreted);
        return all;
    }();
    return *std::ranges::find(twins, kernel.name, &Kernel::name);
}

}  // namespace life_hpc::kernels
