#include "kernels/kernel.hpp"

namespace life_hpc::kernels {

Word* Scratch::words(std::size_t count) {
    constexpr std::size_t line = 64 / sizeof(Word);
    if (memory_.size() < count + line) memory_.assign(count + line, 0);
    return memory_.data() + line - reinterpret_cast<std::uintptr_t>(memory_.data()) / sizeof(Word) % line;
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
