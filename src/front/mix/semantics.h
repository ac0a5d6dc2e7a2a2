/* What each MIX instruction means, after Knuth's section 1.3.1. This is the only place that says
 * so: the interpreter includes it, and the translator specialises its bitcode (see kernel.c).
 *
 * Callers see to it that an instruction is valid and that the cells it names exist. */
#ifndef MLA_FRONT_MIX_SEMANTICS_H
#define MLA_FRONT_MIX_SEMANTICS_H

#include "front/mix/floating.h"

/* Operation codes. From MIX_LOAD on, most start a family of eight: one for each register. */
constexpr int MIX_NOP = 0;
constexpr int MIX_ADD = 1;
constexpr int MIX_SUB = 2;
constexpr int MIX_MUL = 3;
constexpr int MIX_DIV = 4;
constexpr int MIX_SPECIAL = 5;
constexpr int MIX_SHIFT = 6;
constexpr int MIX_MOVE = 7;
constexpr int MIX_LOAD = 8;
constexpr int MIX_LOAD_NEGATIVE = 16;
constexpr int MIX_STORE = 24;
constexpr int MIX_STJ = 32;
constexpr int MIX_STZ = 33;
constexpr int MIX_JBUS = 34;
constexpr int MIX_IOC = 35;
constexpr int MIX_IN = 36;
constexpr int MIX_OUT = 37;
constexpr int MIX_JRED = 38;
constexpr int MIX_JUMP = 39;
constexpr int MIX_JUMP_ON_REGISTER = 40;
constexpr int MIX_TRANSFER = 48;
constexpr int MIX_COMPARE = 56;
/* A register's place in a family. The index registers are 1 to 6. */
constexpr int MIX_A = 0;
constexpr int MIX_X = 7;
/* The fields that choose among the operations of one code. */
enum { MIX_NUM, MIX_CHAR, MIX_HLT, MIX_FLOT = 6, MIX_FIX };
constexpr int MIX_FLOATING = 6; /* of ADD, SUB, MUL, DIV and CMPA */
constexpr int MIX_UNIT_COUNT = 21;
enum { MIX_SLA, MIX_SRA, MIX_SLAX, MIX_SRAX, MIX_SLC, MIX_SRC, MIX_SLB, MIX_SRB };
enum { MIX_JMP, MIX_JSJ, MIX_JOV, MIX_JNOV, MIX_JL };
enum { MIX_INC, MIX_DEC, MIX_ENT, MIX_ENN };

typedef struct {
  int64_t address;
  bool minus;
  int64_t index, field, code;
} MixInstruction;

/* All members are 64-bit integers, so that generated code can treat this as an array. */
typedef struct {
  MixWord a, x;
  /* Index registers are kept ready for addressing, apart from their signs. index[0] stays 0. */
  int64_t index[7], minus_if_zero[7];
  int64_t jump, overflow;
  MixWord left, right; /* the comparison indicator, as the words that were last compared */
} MixRegisters;

/* The results that Knuth leaves undefined. */
typedef enum {
  MIX_DEFINED,
  MIX_INDEX_OVERFLOW,
  MIX_ADDRESS_OVERFLOW,
  MIX_QUOTIENT_OVERFLOW,
  MIX_NEGATIVE_SHIFT,
  MIX_NOT_BINARY,
  MIX_TOO_MANY_DIGITS,
  MIX_FLOAT_BY_ZERO,
  MIX_FIX_OVERFLOW,
} MixResult;

/* The index, field and code of an instruction word, as one number. */
MIX_INLINE int64_t mix_shape(int64_t byte, MixWord word) {
  return mix_value(mix_field(byte, word, 8 * 3 + 5));
}

MIX_INLINE MixInstruction mix_decode(int64_t byte, MixWord word) {
  int64_t shape = mix_shape(byte, word);
  return (MixInstruction){mix_value(mix_field(byte, word, MIX_ADDRESS_FIELD)), mix_is_minus(word),
                          shape / byte / byte, shape / byte % byte, shape % byte};
}

/* Knuth's M. */
MIX_INLINE int64_t mix_address(const MixRegisters *registers, MixInstruction instruction) {
  return instruction.address + (instruction.index ? registers->index[instruction.index] : 0);
}

MIX_INLINE bool mix_is_index(int64_t r) { return r != MIX_A && r != MIX_X; }

MIX_INLINE MixWord mix_register(const MixRegisters *registers, int64_t r) {
  if (mix_is_index(r))
    return mix_word(registers->index[r], registers->minus_if_zero[r] & 1);
  return r == MIX_A ? registers->a : registers->x;
}

MIX_INLINE void mix_set_register(MixRegisters *registers, int64_t r, int64_t value,
                                 bool minus_if_zero) {
  if (mix_is_index(r)) {
    registers->index[r] = value;
    registers->minus_if_zero[r] = minus_if_zero;
  } else
    *(r == MIX_A ? &registers->a : &registers->x) = mix_word(value, minus_if_zero);
}

MIX_INLINE MixResult mix_load_register(MixRegisters *registers, int64_t byte, int64_t r,
                                       MixWord word) {
  if (!mix_is_index(r)) {
    *(r == MIX_A ? &registers->a : &registers->x) = word;
    return MIX_DEFINED;
  }
  mix_set_register(registers, r, mix_value(word), word & 1);
  return mix_fits(byte, mix_value(word), 2) ? MIX_DEFINED : MIX_INDEX_OVERFLOW;
}

MIX_INLINE MixWide mix_wide(const MixRegisters *registers, int64_t byte) {
  return (MixWide)(uint64_t)mix_magnitude(registers->a) * (uint64_t)mix_power(byte, 5) +
         (uint64_t)mix_magnitude(registers->x);
}

/* Dividing 128 bits is a slow library call, which small bytes never need. */
MIX_INLINE MixWide mix_wide_quotient(int64_t byte, MixWide dividend, MixWide divisor) {
  return mix_is_narrow(byte) ? (uint64_t)dividend / (uint64_t)divisor : dividend / divisor;
}

MIX_INLINE void mix_set_wide(MixRegisters *registers, int64_t byte, MixWide magnitude, bool a_minus,
                             bool x_minus) {
  uint64_t size = (uint64_t)mix_power(byte, 5);
  MixWide high = mix_wide_quotient(byte, magnitude, size);
  registers->a = mix_signed(a_minus, (int64_t)high);
  registers->x = mix_signed(x_minus, (int64_t)(magnitude - high * size));
}

MIX_INLINE void mix_multiply(MixRegisters *registers, int64_t byte, MixWord factor) {
  bool minus = mix_is_minus(registers->a) != mix_is_minus(factor);
  MixWide product =
      (MixWide)(uint64_t)mix_magnitude(registers->a) * (uint64_t)mix_magnitude(factor);
  mix_set_wide(registers, byte, product, minus, minus);
}

MIX_INLINE MixResult mix_divide(MixRegisters *registers, int64_t byte, MixWord divisor) {
  if (mix_magnitude(registers->a) >= mix_magnitude(divisor))
    return MIX_QUOTIENT_OVERFLOW;
  MixWide dividend = mix_wide(registers, byte), by = (uint64_t)mix_magnitude(divisor);
  MixWide quotient = mix_wide_quotient(byte, dividend, by);
  bool minus = mix_is_minus(registers->a);
  registers->a = mix_signed(minus != mix_is_minus(divisor), (int64_t)quotient);
  registers->x = mix_signed(minus, (int64_t)(dividend - quotient * by));
  return MIX_DEFINED;
}

MIX_INLINE MixResult mix_shift(MixRegisters *registers, int64_t byte, int64_t kind, int64_t count) {
  bool binary = kind >= MIX_SLB, circular = kind == MIX_SLC || kind == MIX_SRC;
  if (count < 0)
    return MIX_NEGATIVE_SHIFT;
  if (binary && (byte & (byte - 1)))
    return MIX_NOT_BINARY;
  /* Every shift cuts rAX in two, and moves the low part up or the high part down, or both. */
  bool leftward = kind % 2 == 0;
  int64_t width = binary ? 10 * __builtin_ctzll((uint64_t)byte) : 10;
  count = circular ? count % width : count < width ? count : width;
  int64_t cut = leftward ? width - count : count;
  MixWide below = binary ? (MixWide)1 << cut : mix_wide_power(byte, cut);
  MixWide above = binary ? (MixWide)1 << (width - cut) : mix_wide_power(byte, width - cut);
  MixWord x = registers->x;
  if (kind <= MIX_SRA)
    registers->x = 0;
  MixWide whole = mix_wide(registers, byte), high = mix_wide_quotient(byte, whole, below);
  MixWide shifted = (leftward || circular ? (whole - high * below) * above : 0) +
                    (!leftward || circular ? high : 0);
  mix_set_wide(registers, byte, shifted, mix_is_minus(registers->a), mix_is_minus(x));
  if (kind <= MIX_SRA)
    registers->x = x;
  return MIX_DEFINED;
}

MIX_INLINE void mix_to_number(MixRegisters *registers, int64_t byte) {
  int64_t number = 0, size = mix_power(byte, 5);
  for (int64_t k = 0; k < 10; k++) {
    int64_t digits = mix_magnitude(k < 5 ? registers->a : registers->x);
    number = 10 * number + digits / mix_power(byte, 4 - k % 5) % byte % 10;
  }
  registers->overflow |= number >= size;
  registers->a = mix_signed(mix_is_minus(registers->a), number % size);
}

MIX_INLINE MixResult mix_to_characters(MixRegisters *registers, int64_t byte) {
  constexpr int ZERO_DIGIT = 30;
  int64_t number = mix_magnitude(registers->a);
  MixWide codes = 0;
  for (int64_t k = 0; k < 10; k++, number /= 10)
    codes += (uint64_t)(ZERO_DIGIT + number % 10) * mix_wide_power(byte, k);
  mix_set_wide(registers, byte, codes, mix_is_minus(registers->a), mix_is_minus(registers->x));
  return number == 0 ? MIX_DEFINED : MIX_TOO_MANY_DIGITS;
}

/* INC, DEC, ENT and ENN. */
MIX_INLINE MixResult mix_transfer(MixRegisters *registers, int64_t byte, MixInstruction instruction,
                                  int64_t m) {
  int64_t r = instruction.code % 8, largest = byte * byte - 1;
  bool negated = instruction.field == MIX_DEC || instruction.field == MIX_ENN;
  int64_t amount = negated ? -m : m;
  if (instruction.field >= MIX_ENT) {
    mix_set_register(registers, r, amount, instruction.minus != negated);
    return MIX_DEFINED;
  }
  if (!mix_is_index(r)) {
    MixWord sum = mix_add(byte, mix_register(registers, r), amount, &registers->overflow);
    return mix_load_register(registers, byte, r, sum);
  }
  /* A sum of zero keeps the old sign, which is the opposite of the amount's. */
  int64_t sum = registers->index[r] + amount;
  mix_set_register(registers, r, sum, amount == 0 ? registers->minus_if_zero[r] & 1 : amount > 0);
  bool fits = instruction.index ? mix_fits(byte, sum, 2)
              : amount > 0      ? sum <= largest
                                : sum >= -largest;
  return fits ? MIX_DEFINED : MIX_INDEX_OVERFLOW;
}

MIX_INLINE MixResult mix_move(MixRegisters *registers, void *cells, int64_t byte, int64_t from,
                              int64_t count) {
  for (int64_t k = 0; k < count; k++)
    mix_store(cells, byte, registers->index[1] + k, mix_load(cells, byte, from + k));
  registers->index[1] += count;
  return MIX_DEFINED;
}

/* The instructions that read a field of a cell. */
MIX_INLINE MixResult mix_use_operand(MixRegisters *registers, int64_t byte,
                                     MixInstruction instruction, MixWord operand) {
  int64_t code = instruction.code;
  if (code >= MIX_COMPARE) {
    registers->left = mix_field(byte, mix_register(registers, code % 8), instruction.field);
    registers->right = operand;
  } else if (code >= MIX_LOAD)
    return mix_load_register(registers, byte, code % 8,
                             code >= MIX_LOAD_NEGATIVE ? mix_negate(operand) : operand);
  else if (code == MIX_DIV)
    return mix_divide(registers, byte, operand);
  else if (code == MIX_MUL)
    mix_multiply(registers, byte, operand);
  else
    registers->a =
        mix_add(byte, registers->a, code == MIX_SUB ? -mix_value(operand) : mix_value(operand),
                &registers->overflow);
  return MIX_DEFINED;
}

MIX_INLINE MixResult mix_set_rounded(MixRegisters *registers, MixRounded result) {
  registers->a = result.word;
  registers->overflow |= result.overflow;
  return MIX_DEFINED;
}

/* FCMP finds its epsilon in location 0. */
MIX_INLINE MixResult mix_use_float(MixRegisters *registers, const void *cells, int64_t byte,
                                   int64_t code, MixWord operand) {
  MixWord a = registers->a;
  if (code == MIX_COMPARE) {
    registers->left =
        mix_word(mix_float_compare(byte, a, operand, mix_load(cells, byte, 0)), false);
    registers->right = 0;
    return MIX_DEFINED;
  }
  if (code == MIX_DIV && mix_float_is_zero(byte, operand))
    return MIX_FLOAT_BY_ZERO;
  return mix_set_rounded(
      registers, code == MIX_DIV ? mix_float_divide(byte, a, operand)
                 : code == MIX_MUL
                     ? mix_float_multiply(byte, a, operand)
                     : mix_float_add(byte, a, code == MIX_SUB ? mix_negate(operand) : operand));
}

/* NUM, CHAR, FLOT and FIX. */
MIX_INLINE MixResult mix_convert(MixRegisters *registers, int64_t byte, int64_t field) {
  if (field == MIX_CHAR)
    return mix_to_characters(registers, byte);
  if (field == MIX_FLOT)
    return mix_set_rounded(registers, mix_float_of(byte, registers->a));
  if (field == MIX_FIX) {
    MixRounded whole = mix_fix(byte, registers->a);
    return whole.overflow ? MIX_FIX_OVERFLOW : mix_set_rounded(registers, whole);
  }
  mix_to_number(registers, byte);
  return MIX_DEFINED;
}

MIX_INLINE bool mix_uses_address_as_number(int64_t code) {
  return code == MIX_SHIFT || (code >= MIX_TRANSFER && code < MIX_COMPARE);
}

/* If not, the result is MIX_ADDRESS_OVERFLOW, whatever mix_execute says. */
MIX_INLINE bool mix_address_fits(const MixRegisters *registers, int64_t byte,
                                 MixInstruction instruction) {
  return !instruction.index || !mix_uses_address_as_number(instruction.code) ||
         mix_fits(byte, mix_address(registers, instruction), 2);
}

/* Any instruction but a jump, HLT, IN, OUT or IOC. No device is ever busy, so JBUS does nothing. */
MIX_INLINE MixResult mix_execute(MixRegisters *registers, void *cells, int64_t byte,
                                 MixInstruction instruction) {
  int64_t code = instruction.code, field = instruction.field;
  if (code == MIX_NOP || code == MIX_JBUS)
    return MIX_DEFINED;
  int64_t m = mix_address(registers, instruction);
  if (mix_uses_address_as_number(code))
    return code == MIX_SHIFT ? mix_shift(registers, byte, field, m)
                             : mix_transfer(registers, byte, instruction, m);
  if (code == MIX_MOVE)
    return mix_move(registers, cells, byte, m, field);
  if (code == MIX_SPECIAL)
    return mix_convert(registers, byte, field);
  MixWord cell = mix_load(cells, byte, m);
  if (field == MIX_FLOATING)
    return mix_use_float(registers, cells, byte, code, cell);
  if (code < MIX_STORE || code > MIX_STZ)
    return mix_use_operand(registers, byte, instruction, mix_field(byte, cell, field));
  MixWord source = code == MIX_STZ   ? 0
                   : code == MIX_STJ ? mix_word(registers->jump, false)
                                     : mix_register(registers, code % 8);
  mix_store(cells, byte, m, mix_with_field(byte, cell, field, source));
  return MIX_DEFINED;
}

/* Conditions 0 to 5 are less, equal and greater, and then their negations. */
MIX_INLINE bool mix_holds(int64_t condition, bool less, bool equal, bool greater) {
  return (condition % 3 == 0 ? less : condition % 3 == 1 ? equal : greater) != (condition >= 3);
}

MIX_INLINE bool mix_condition(MixRegisters *registers, int64_t code, int64_t field) {
  if (code == MIX_JRED)
    return true;
  if (code == MIX_JUMP && field >= MIX_JL) {
    /* Forcing one word's lowest bit leaves the other's without effect. */
    MixWord left = registers->left, right = registers->right;
    return mix_holds(field - MIX_JL, (left | 1) < right, (left | 1) == (right | 1),
                     left > (right | 1));
  }
  if (code == MIX_JUMP) {
    if (field < MIX_JOV)
      return true;
    bool overflow = registers->overflow;
    registers->overflow = false;
    return overflow == (field == MIX_JOV);
  }
  int64_t r = code % 8;
  int64_t value = mix_is_index(r) ? registers->index[r] : mix_value(mix_register(registers, r));
  return field < 6 ? mix_holds(field, value < 0, value == 0, value > 0) : (value & 1) == field - 6;
}

/* Decides the jump that stands at `location`, and sets rJ. */
MIX_INLINE bool mix_jumps(MixRegisters *registers, int64_t code, int64_t field, int64_t location) {
  bool taken = mix_condition(registers, code, field);
  if (taken && (code != MIX_JUMP || field != MIX_JSJ))
    registers->jump = location + 1;
  return taken;
}

#endif
