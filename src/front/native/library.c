#include "front/native/library.h"

#include "front/native/walk.h"

static const char constant_time[] =
    "^((a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|"
    "erfc?|"
    "[lt]gamma|ceil|floor|trunc|l?l?(round|rint)|nearbyint|fmod|remainder|fabs|fmin|fmax|fdim|fma|"
    "frexp|ldexp|modf|scalbn|copysign|nextafter)[fl]?|(l?l?|imax)(abs|div)|ffsl?l?|rand_r|"
    "is(alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|xdigit)|"
    "to(lower|upper)|(hton|ntoh)[ls]|__ctype_.*_loc|__errno_location|__(mul|div)[sdx]c3|"
    "__cxa_(guard_.*|allocate_exception|free_exception|begin_catch|get_exception_ptr)|"
    "_ZNSaIcE[CD][12]E.*|_ZNSt(9exception|8ios_base4Init)[CD][012]Ev|_ZNSt13random_device7_M_.*)$";

static const char jumps[] = "^(_?(sig)?longjmp|__longjmp_chk|__cxa_.*|_Unwind_Resume|"
                            "_ZSt[0-9]+__throw_.*|_ZSt9terminatev)$";

static const char returns_twice[] = "^_*(sig)?setjmp$";

static const struct {
  const char *symbols, *reason;
} refusals[] = {
    {"^(pthread_create|thrd_create|clone|v?fork|__kmpc_fork_call|_ZNSt6thread15_M_start_thread.*)$",
     "only one thread of one process can be counted"},
    {"^((make|swap|set|get)context|llvm\\.coro\\..*|llvm\\.eh\\.sjlj\\..*)$",
     "counts cannot be kept across a switch of stacks"},
    {"^((bsd_|sysv_|__sysv_)?signal|sigaction|setitimer|alarm|pause)$",
     "counts cannot be kept across signals"},
};

/* Programs import the same few functions at many places, so the patterns are compiled once. */
static bool matches(const char *pattern, const char *symbol) {
  static GHashTable *compiled;
  if (!compiled)
    compiled = g_hash_table_new(nullptr, nullptr);
  if (!g_hash_table_contains(compiled, pattern))
    g_hash_table_insert(compiled, (void *)pattern, g_regex_new(pattern, 0, 0, nullptr));
  return g_regex_match(g_hash_table_lookup(compiled, pattern), symbol, 0, nullptr);
}

Import library_describe(LLVMValueRef function) {
  const char *symbol = symbol_of(function);
  Import import = {.hook = hook_find(symbol), .returns_twice = matches(returns_twice, symbol)};
  for (size_t k = 0; k < G_N_ELEMENTS(refusals); k++)
    if (matches(refusals[k].symbols, symbol))
      import.refusal = refusals[k].reason;
  if (import.hook) {
    import.costed = !(import.hook->traits & HOOK_UNCOSTED);
    import.may_escape = import.hook->traits & HOOK_THROWS;
    import.meters = import.hook->traits & (HOOK_CHANCE - 1);
    return import;
  }
  import.may_escape =
      !LLVMGetIntrinsicID(function) && !import.returns_twice && !matches(constant_time, symbol);
  import.costed = !import.may_escape || matches(jumps, symbol);
  /* The C++ library allocates through the same `new` as the program. */
  import.meters = !import.costed && g_str_has_prefix(symbol, "_Z") ? HOOK_ALLOCATES : 0;
  return import;
}

LLVMValueRef library_bytes_moved(LLVMValueRef instruction) {
  return LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 2) : nullptr;
}
