#include "front/mix/operation.h"

#include <glib.h>
#include <string.h>

typedef enum { FIELD_SELECTS, FIELD_OF_WORD, FIELD_OF_UNIT, FIELD_FREE } FieldUse;

/* A ? in the name makes a family of eight codes. Names after the first, parted by blanks, belong
 * to the following fields. */
typedef struct {
  const char *names;
  int64_t code, field;
  FieldUse use;
  uint32_t time;
  MixEffect effect;
} OpcodeRow;

static const OpcodeRow rows[] = {
    {"LD?", MIX_LOAD, 5, FIELD_OF_WORD, 2, MIX_READS},
    {"ST?", MIX_STORE, 5, FIELD_OF_WORD, 2, MIX_WRITES},
    {"CMP?", MIX_COMPARE, 5, FIELD_OF_WORD, 2, MIX_READS},
    {"INC? DEC? ENT? ENN?", MIX_TRANSFER, 0, FIELD_SELECTS, 1, MIX_COMPUTES},
    {"JMP JSJ", MIX_JUMP, 0, FIELD_SELECTS, 1, MIX_JUMPS},
    {"JOV JNOV JL JE JG JGE JNE JLE", MIX_JUMP, 2, FIELD_SELECTS, 1, MIX_BRANCHES},
    {"J?N J?Z J?P J?NN J?NZ J?NP", MIX_JUMP_ON_REGISTER, 0, FIELD_SELECTS, 1, MIX_BRANCHES},
    {"JAE JAO", MIX_JUMP_ON_REGISTER + MIX_A, 6, FIELD_SELECTS, 1, MIX_BRANCHES},
    {"JXE JXO", MIX_JUMP_ON_REGISTER + MIX_X, 6, FIELD_SELECTS, 1, MIX_BRANCHES},
    {"LD?N", MIX_LOAD_NEGATIVE, 5, FIELD_OF_WORD, 2, MIX_READS},
    {"STJ", MIX_STJ, 2, FIELD_OF_WORD, 2, MIX_WRITES},
    {"STZ", MIX_STZ, 5, FIELD_OF_WORD, 2, MIX_WRITES},
    {"ADD", MIX_ADD, 5, FIELD_OF_WORD, 2, MIX_READS},
    {"SUB", MIX_SUB, 5, FIELD_OF_WORD, 2, MIX_READS},
    {"MUL", MIX_MUL, 5, FIELD_OF_WORD, 10, MIX_READS},
    {"DIV", MIX_DIV, 5, FIELD_OF_WORD, 12, MIX_READS},
    {"NOP", MIX_NOP, 0, FIELD_FREE, 1, MIX_COMPUTES},
    {"NUM CHAR", MIX_SPECIAL, 0, FIELD_SELECTS, 10, MIX_COMPUTES},
    {"HLT", MIX_SPECIAL, MIX_HLT, FIELD_SELECTS, 10, MIX_HALTS},
    {"SLA SRA SLAX SRAX SLC SRC SLB SRB", MIX_SHIFT, 0, FIELD_SELECTS, 2, MIX_COMPUTES},
    {"MOVE", MIX_MOVE, 1, FIELD_FREE, 1, MIX_MOVES},
    {"FADD", MIX_ADD, 6, FIELD_SELECTS, 4, MIX_READS},
    {"FSUB", MIX_SUB, 6, FIELD_SELECTS, 4, MIX_READS},
    {"FMUL", MIX_MUL, 6, FIELD_SELECTS, 9, MIX_READS},
    {"FDIV", MIX_DIV, 6, FIELD_SELECTS, 11, MIX_READS},
    {"FCMP", MIX_COMPARE, 6, FIELD_SELECTS, 4, MIX_READS},
    {"FLOT FIX", MIX_SPECIAL, 6, FIELD_SELECTS, 3, MIX_COMPUTES},
    {"JBUS", MIX_JBUS, 0, FIELD_OF_UNIT, 1, MIX_COMPUTES},
    {"IOC", MIX_IOC, 0, FIELD_OF_UNIT, 1, MIX_CONTROLS},
    {"IN", MIX_IN, 0, FIELD_OF_UNIT, 1, MIX_INPUTS},
    {"OUT", MIX_OUT, 0, FIELD_OF_UNIT, 1, MIX_OUTPUTS},
    {"JRED", MIX_JRED, 0, FIELD_OF_UNIT, 1, MIX_JUMPS},
};

static int64_t code_count(const OpcodeRow *row) { return strchr(row->names, '?') ? 8 : 1; }

/* The row's operation for register r under its name number k, if it has that many names. */
static bool row_operation(MixOperation *operation, const OpcodeRow *row, int64_t r, int64_t k) {
  const char *name = row->names;
  for (int64_t skipped = 0; name && skipped < k; skipped++) {
    name = strchr(name, ' ');
    name = name ? name + 1 : nullptr;
  }
  if (!name || k < 0)
    return false;
  *operation = (MixOperation){.code = row->code + r,
                              .field = row->field + k,
                              .time = row->time,
                              .effect = row->effect,
                              .needs_operand = row->code != MIX_NOP && row->code != MIX_SPECIAL};
  for (size_t at = 0; name[at] && name[at] != ' '; at++)
    operation->name[at] = (char)(name[at] == '?' ? "A123456X"[r] : name[at]);
  return true;
}

/* Finds the operation with that name or, given none, offers every name to the spelling. */
static MixOperation search(const char *name, Spelling *spelling) {
  MixOperation operation;
  for (const OpcodeRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
    for (int64_t r = 0; r < code_count(row); r++)
      for (int64_t k = 0; row_operation(&operation, row, r, k); k++)
        if (!name)
          spelling_offer(spelling, operation.name);
        else if (g_str_equal(name, operation.name))
          return operation;
  return (MixOperation){.effect = MIX_INVALID};
}

MixOperation mix_operation_named(const char *name) { return search(name, nullptr); }

void mix_offer_operations(Spelling *spelling) { search(nullptr, spelling); }

MixOperation mix_operation_of(MixInstruction instruction) {
  MixOperation operation;
  bool sound_index = instruction.index <= 6 || instruction.code == MIX_NOP;
  for (const OpcodeRow *row = rows; sound_index && row < rows + G_N_ELEMENTS(rows); row++) {
    int64_t r = instruction.code - row->code;
    int64_t k = row->use == FIELD_SELECTS ? instruction.field - row->field : 0;
    if (r >= 0 && r < code_count(row) && row_operation(&operation, row, r, k) &&
        (row->use != FIELD_OF_WORD || mix_is_field(instruction.field)) &&
        (row->use != FIELD_OF_UNIT || instruction.field < MIX_UNIT_COUNT))
      return operation;
  }
  return (MixOperation){.effect = MIX_INVALID};
}
