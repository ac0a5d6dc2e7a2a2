#include "tests/accuracy/generator.h"

#include "expr/lower.h"

#include <inttypes.h>
#include <math.h>

constexpr int64_t HEAVIEST_WEIGHT = 12;

static const char PRELUDE[] =
    "#include <mla.h>\n"
    "#include <stdlib.h>\n"
    "static unsigned long state;\n"
    "void tick(void) {}\n"
    "static void work(long weight, long x) {\n"
    "  state = (state ^ state >> 7) * 31 + x;\n"
    "  while (weight--) tick();\n"
    "}\n"
    "#define draw(m) ((long)(mla_random() % (m)))\n"
    "#define step(x) work(WEIGHT, x)\n"
    "#define steps(count) for (long left = (count); left > 0; left--) step(left)\n";

/* Every order of magnitude is as likely. */
static int64_t draw_constant(GRand *random, int64_t least, int64_t most) {
  return (int64_t)((double)least * pow((double)(most + 1) / (double)least, g_rand_double(random)));
}

static GeneratedPart draw_part(GRand *random, const PartKind *kind) {
  GeneratedPart part = {.kind = kind, .weight = draw_constant(random, 1, HEAVIEST_WEIGHT)};
  for (size_t k = 0; k < PART_CONSTANTS && kind->ranges[k].least; k++)
    part.constants.all[k] = draw_constant(random, kind->ranges[k].least, kind->ranges[k].most);
  return part;
}

static size_t draw_kind(GRand *random) {
  int total = 0;
  for (size_t k = 0; k < PART_KIND_COUNT; k++)
    total += PART_KINDS[k].frequency;
  size_t kind = 0;
  for (int left = g_rand_int_range(random, 0, total); left >= PART_KINDS[kind].frequency; kind++)
    left -= PART_KINDS[kind].frequency;
  return kind;
}

static PartNoise noise_of(const Generated *program) {
  PartNoise noise = NOISE_NONE;
  for (size_t k = 0; k < program->count; k++)
    noise = MAX(noise, program->parts[k].kind->noise);
  return noise;
}

static Generated draw_program(GRand *random, size_t count) {
  g_autofree bool *chosen = g_new0(bool, PART_KIND_COUNT);
  for (size_t found = 0; found < count;) {
    size_t kind = draw_kind(random);
    found += !chosen[kind];
    chosen[kind] = true;
  }
  Generated program = {};
  for (size_t k = 0; k < PART_KIND_COUNT; k++)
    if (chosen[k])
      program.parts[program.count++] = draw_part(random, PART_KINDS + k);
  return program;
}

Generated generated_from_seed(uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  bool is_noisy = g_rand_boolean(random);
  size_t count = 1 + g_rand_int(random) % MOST_GENERATED_PARTS;
  for (;;) {
    Generated program = draw_program(random, count);
    if ((noise_of(&program) != NOISE_NONE) == is_noisy)
      return program;
  }
}

Generated generated_of_kind(const PartKind *kind, uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  return (Generated){{draw_part(random, kind)}, 1};
}

static const char *keep_text(Arena *arena, GString *text) {
  return arena_own(arena, g_string_free(text, FALSE), g_free);
}

const char *generated_summary(Arena *arena, const Generated *program) {
  GString *text = g_string_new("");
  for (const GeneratedPart *part = program->parts; part < program->parts + program->count; part++) {
    g_string_append_printf(text, "%s%" PRId64 "*%s", text->len ? "+" : "", part->weight,
                           part->kind->name);
    size_t shown = 0;
    for (size_t k = 0; k < PART_CONSTANTS; k++)
      if (part->kind->ranges[k].least < part->kind->ranges[k].most)
        g_string_append_printf(text, "%c%" PRId64, shown++ ? ',' : '(', part->constants.all[k]);
    g_string_append(text, shown ? ")" : "");
  }
  return keep_text(arena, text);
}

const char *generated_source(Arena *arena, const Generated *program) {
  GString *text = g_string_new(PRELUDE);
  for (size_t k = 0; k < program->count; k++) {
    const GeneratedPart *part = program->parts + k;
    g_string_append_printf(text, "\n/* %s */\nstatic void self(long *keys, long n) {\n",
                           part->kind->name);
    g_string_append_printf(text, "enum { WEIGHT = %" PRId64, part->weight);
    for (size_t c = 0; c < PART_CONSTANTS; c++)
      g_string_append_printf(text, ", %c = %" PRId64, (int)('A' + c), part->constants.all[c]);
    g_string_append_printf(text, " };\n%s\n}\n", part->kind->code);
    g_string_replace(text, "self", arena_format(arena, "part%zu", k), 0);
  }
  bool has_keys = noise_of(program) == NOISE_OF_KEYS;
  g_string_append_printf(text, "\nlong run(%slong n) {\n", has_keys ? "long *keys, " : "");
  for (size_t k = 0; k < program->count; k++)
    g_string_append_printf(text, "  part%zu(%s, n);\n", k, has_keys ? "keys" : "NULL");
  g_string_append(text, "  return state;\n}\n");
  return keep_text(arena, text);
}

/* A program without keys gets a single one, since n unused keys would limit its sizes. */
const char *generated_spec(Arena *arena, const Generated *program, const char *name,
                           const char *settings) {
  bool has_keys = noise_of(program) == NOISE_OF_KEYS;
  return arena_format(arena,
                      "program p = \"%s.c\" { run = run(%sn) }\n"
                      "analyze p {\n  inputs = %s\n  costs = calls(tick)\n%s}\n",
                      name, has_keys ? "keys, " : "",
                      has_keys ? "each(integer(0, 2^50 - 1))" : "each(0, 1)", settings);
}

double generated_mean(const Generated *program, int64_t n) {
  double sum = 0;
  for (const GeneratedPart *part = program->parts; part < program->parts + program->count; part++)
    sum += (double)part->weight * part->kind->mean(part->constants, n);
  return sum;
}

Growth growth_of_text(Arena *arena, const char *function) {
  return growth_of(expr_parse(arena, function));
}

const char *generated_leader(Arena *arena, const Generated *program) {
  const char *leader = "1";
  for (size_t k = 0; k < program->count; k++) {
    const char *own = program->parts[k].kind->leader;
    if (growth_compare(growth_of_text(arena, own), growth_of_text(arena, leader)) > 0)
      leader = own;
  }
  return leader;
}
