/* The meaning of instructions, as functions that generated code can call. The build compiles this
 * file to bitcode and embeds that; inlining a call with constant arguments then leaves just the
 * work of one instruction. Every argument is a pointer or a 64-bit integer. */
#include "front/mix/semantics.h"

int64_t kernel_execute(MixRegisters *registers, void *cells, int64_t byte, int64_t address,
                       int64_t minus, int64_t index, int64_t field, int64_t code);
int64_t kernel_jumps(MixRegisters *registers, int64_t code, int64_t field, int64_t location);
int64_t kernel_address(int64_t byte, MixWord word);
int64_t kernel_minus(int64_t byte, MixWord word);
int64_t kernel_shape(int64_t byte, MixWord word);
MixWord kernel_load(const void *cells, int64_t byte, int64_t address);
void kernel_store(void *cells, int64_t byte, int64_t address, MixWord word);
void kernel_assume_within(int64_t value, int64_t largest);

int64_t kernel_execute(MixRegisters *registers, void *cells, int64_t byte, int64_t address,
                       int64_t minus, int64_t index, int64_t field, int64_t code) {
  MixInstruction instruction = {address, minus, index, field, code};
  bool fits = mix_address_fits(registers, byte, instruction);
  /* Without a branch between the two, so that no register has two possible values. */
  return (mix_execute(registers, cells, byte, instruction) == MIX_DEFINED) & fits;
}

int64_t kernel_jumps(MixRegisters *registers, int64_t code, int64_t field, int64_t location) {
  return mix_jumps(registers, code, field, location);
}

int64_t kernel_address(int64_t byte, MixWord word) { return mix_decode(byte, word).address; }

int64_t kernel_minus(int64_t byte, MixWord word) { return mix_decode(byte, word).minus; }

int64_t kernel_shape(int64_t byte, MixWord word) { return mix_shape(byte, word); }

MixWord kernel_load(const void *cells, int64_t byte, int64_t address) {
  return mix_load(cells, byte, address);
}

void kernel_store(void *cells, int64_t byte, int64_t address, MixWord word) {
  mix_store(cells, byte, address, word);
}

void kernel_assume_within(int64_t value, int64_t largest) {
  __builtin_assume(value >= -largest);
  __builtin_assume(value <= largest);
}
