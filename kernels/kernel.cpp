#include "kernels/kernel.hpp"

#include <algorithm>

namespace life_hpc::kernels {

Word* Scratch::words(std::size_t count) {
    constexpr std::size_t line = 64 / sizeof(Word);
    if (size_ < count + line) {
        // Pages that are never touched cost nothing.
        size_ = std::max(count + line, 2 * size_);
        memory_ = std::make_unique_for_overwrite<Word[]>(size_);
    }
    return memory_.get() + line - reinterpret_cast<std::uintptr_t>(memory_.get()) / sizeof(Word) % line;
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

}  // namespace life_hpc::kernels
