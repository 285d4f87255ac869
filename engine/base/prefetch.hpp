#pragma once

#include <cstddef>

namespace life_hpc::detail {

/// How many items ahead a loop asks for them.
inline constexpr std::size_t prefetch_lead = 8;

/// Asks for an object's cache lines, and does not wait for them. It may be null.
template <class Object>
void prefetch(const Object* object) {
    if (object == nullptr) return;
    const auto* bytes = reinterpret_cast<const char*>(object);
    for (std::size_t offset = 0; offset < sizeof(Object); offset += 64) __builtin_prefetch(bytes + offset);
    if (alignof(Object) < 64) __builtin_prefetch(bytes + sizeof(Object) - 1);
    asm volatile("");  // else GCC drops every function that does nothing but this
}

/// Calls visit(Object&) for each of the pointers, which may lead all over the memory.
template <class Pointers, class Visit>
void for_each_scattered(const Pointers& pointers, Visit&& visit) {
    for (std::size_t i = 0; i < pointers.size(); ++i) {
        if (i + prefetch_lead < pointers.size()) prefetch(pointers[i + prefetch_lead]);
        visit(*pointers[i]);
    }
}

}  // namespace life_hpc::detail
