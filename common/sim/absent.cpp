/// @file
/// The simulator's hooks for a program that runs on a real GPU: they do nothing.
#include "sim/hooks.h"

int warpsim_present() { return 0; }
void warpsim_mark_input(const void*, size_t, size_t, const char*) {}
void warpsim_mark_output(void*, size_t, size_t, const char*) {}
void warpsim_mark_layout(const void*, size_t, int, int, int) {}
void warpsim_set_block_order(int, unsigned long long) {}
void warpsim_give_up_after(unsigned long long, void (*)(int)) {}
void warpsim_begin_call(size_t, int) {}
int warpsim_end_call() { return 0; }
WarpsimWork warpsim_work() { return {}; }
