#pragma once

constexpr int bin_count = 16;

/// Counts `size` bytes by their high four bits. Both pointers are to device memory.
void add_to_histogram(const unsigned char* bytes, int size, unsigned* bins);
