#pragma once

/// Marks what the shared library offers. All else in it is hidden.
#define LIFE_HPC_API __attribute__((visibility("default")))
