/* A program's flow of control, with a node for each source line. Each edge is one way for a line
 * to run, and one rule of the grammar. The edges that the text foretells are there from the start;
 * the interpreter adds any others as it meets them. */
#ifndef MLA_FRONT_MIX_FLOW_H
#define MLA_FRONT_MIX_FLOW_H

#include "front/mix/layout.h"
#include "front/word.h"

/* What a line did, as far as costs can tell. A line that is rewritten has several of these. */
typedef struct {
  int64_t code, field;
} MixAction;

typedef struct {
  size_t from, to; /* statements; a run ends at mix_exit */
  MixAction action;
  bool taken;
} MixEdge;

/* What is known of an instruction before any run. All is zero for other statements. */
typedef struct {
  MixInstruction instruction; /* in the reference layout */
  MixEffect effect;
  MixAction action;
  size_t next, target; /* where control goes on, and where it goes at the instruction's address */
  size_t rewrites;     /* the instruction that it stores into, if its text says so */
  bool address_varies, location_varies; /* with n */
  bool patched;                         /* some instruction stores into its address */
  bool computed;                        /* a jump whose target is not always the same */
  bool counts_words;                    /* a MOVE whose length is not always the same */
} MixLine;

typedef struct {
  const MixProgram *program;
  const MixLayout *reference; /* for one typical n */
  MixLine *lines;             /* by statement */
  GArray *edges;              /* in a fixed order, which starts with `from` */
  size_t *first;              /* statement s has the edges from first[s] up to first[s + 1] */
  bool open;                  /* there is reason to expect more edges */
  /* If a run is to be traced: where, and each line's letter or 0. */
  Word *word;
  const uint8_t *line_letters;
} MixFlow;

/* Assembles the program for some typical sizes, to learn what depends on n. If it assembles for
 * none, returns null after reporting why. */
[[nodiscard]] MixFlow *mix_flow_new(Arena *arena, const MixProgram *program,
                                    Diagnostics *diagnostics);

static inline const MixEdge *mix_edge(const MixFlow *flow, size_t e) {
  return &g_array_index(flow->edges, MixEdge, e);
}
static inline uint8_t mix_letter(const MixFlow *flow, size_t s) {
  return flow->line_letters ? flow->line_letters[flow->program->statements[s].line] : 0;
}
static inline bool mix_same_action(MixAction a, MixAction b) {
  return a.code == b.code && a.field == b.field;
}
MixAction mix_action(const MixLine *line, MixInstruction instruction);
/* Without the words of a MOVE that counts them. */
uint32_t mix_action_time(MixAction action);

/* Returns MIX_NONE for a missing edge. */
static inline size_t mix_find_edge(const MixFlow *flow, MixEdge edge) {
  for (size_t e = flow->first[edge.from]; e < flow->first[edge.from + 1]; e++) {
    const MixEdge *known = mix_edge(flow, e);
    if (known->to == edge.to && known->taken == edge.taken &&
        mix_same_action(known->action, edge.action))
      return e;
  }
  return MIX_NONE;
}
/* Renumbers the later edges. False if the edge was there, or leads nowhere. */
bool mix_add_edge(MixFlow *flow, MixEdge edge);

/* Rule e belongs to edge e. The rule that ends a run comes next, and then two for each line that
 * counts its words: one more word, and no more. */
const Grammar *mix_grammar(Arena *arena, const MixFlow *flow);
/* Completes the counts of the edges to those of all rules. `words` is by statement. */
void mix_complete_counts(const MixFlow *flow, const uint64_t *words, uint64_t *counts);

#endif
