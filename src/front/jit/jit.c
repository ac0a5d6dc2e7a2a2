#include "front/jit/jit.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>
#include <unistd.h>

struct Jit {
  Diagnostics *diagnostics;
  Span place;
  LLVMContextRef context;
  LLVMOrcThreadSafeContextRef context_owner;
  LLVMTargetMachineRef machine; /* for the passes; the engine consumes one of its own */
  LLVMOrcLLJITRef engine;
};

/* The one that was last asked to work. LLVM's handlers of fatal errors serve the whole process. */
static Jit *working;

/* Not in the C interface. */
void llvm_on_bad_alloc(
    void (*handler)(void *data, const char *reason, bool wants_report),
    void *data) __asm__("_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");

/* LLVM cannot go on, and would abort if this returned. */
static void end_process(const char *reason) {
  diagnose_error(working->diagnostics, working->place, "LLVM cannot compile this: %s", reason);
  _exit(STATUS_MISTAKE);
}

static void end_without_memory(void *data [[maybe_unused]], const char *reason [[maybe_unused]],
                               bool wants_report [[maybe_unused]]) {
  end_process("out of memory");
}

/* Left to itself, LLVM prints warnings, and exits at an error such as bad inline assembly. */
static void report_diagnostic(LLVMDiagnosticInfoRef info, void *data) {
  const Jit *jit = data;
  char *text = LLVMGetDiagInfoDescription(info);
  if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
    diagnose_error(jit->diagnostics, jit->place, "LLVM cannot compile this: %s", g_strchomp(text));
  LLVMDisposeMessage(text);
}

/* Takes over `message`. */
static bool report(Jit *jit, bool failed, char *message) {
  if (failed)
    diagnose_error(jit->diagnostics, jit->place, "LLVM failed: %s", message);
  LLVMDisposeMessage(message);
  return !failed;
}

static bool succeeded(Jit *jit, LLVMErrorRef error) {
  if (!error)
    return true;
  char *message = LLVMGetErrorMessage(error);
  report(jit, true, LLVMCreateMessage(message));
  LLVMDisposeErrorMessage(message);
  return false;
}

static LLVMTargetMachineRef host_machine(Jit *jit) {
  char *triple = LLVMGetDefaultTargetTriple(), *problem = nullptr;
  char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
  LLVMTargetRef target = nullptr;
  LLVMTargetMachineRef machine = nullptr;
  bool failed = LLVMGetTargetFromTriple(triple, &target, &problem);
  if (report(jit, failed, problem))
    machine = LLVMCreateTargetMachine(target, triple, cpu, features, LLVMCodeGenLevelDefault,
                                      LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMDisposeMessage(triple);
  LLVMDisposeMessage(cpu);
  LLVMDisposeMessage(features);
  return machine;
}

static void release_jit(void *object) {
  Jit *jit = object;
  if (jit->engine)
    LLVMConsumeError(LLVMOrcDisposeLLJIT(jit->engine));
  if (jit->machine)
    LLVMDisposeTargetMachine(jit->machine);
  LLVMOrcDisposeThreadSafeContext(jit->context_owner);
}

static bool start_engine(Jit *jit) {
  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
      builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(host_machine(jit)));
  LLVMOrcDefinitionGeneratorRef process = nullptr;
  if (!succeeded(jit, LLVMOrcCreateLLJIT(&jit->engine, builder)) ||
      !succeeded(jit, LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
                          &process, LLVMOrcLLJITGetGlobalPrefix(jit->engine), nullptr, nullptr)))
    return false;
  LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit->engine), process);
  return true;
}

static void prepare_process(void) {
  static bool is_prepared;
  if (is_prepared)
    return;
  is_prepared = true;
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  LLVMInstallFatalErrorHandler(end_process);
  llvm_on_bad_alloc(end_without_memory, nullptr);
  static const char *const arguments[] = {
      "mla",
      /* Unrolled, a loop with counters runs out of registers. */
      "-unroll-runtime=false",
#ifdef __x86_64__
      /* This turns conditional moves back into branches, which random keys make hard to predict. */
      "-x86-cmov-converter=false",
#endif
  };
  LLVMParseCommandLineOptions(G_N_ELEMENTS(arguments), arguments, "");
}

Jit *jit_new(Arena *arena, Diagnostics *diagnostics, Span place) {
  Jit *jit = arena_own(arena, ARENA_NEW(arena, Jit), release_jit);
  *jit = (Jit){.diagnostics = diagnostics, .place = place};
  working = jit;
  prepare_process();
  jit->context = LLVMContextCreate();
  jit->context_owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(jit->context);
  LLVMContextSetDiagnosticHandler(jit->context, report_diagnostic, jit);
  jit->machine = host_machine(jit);
  return jit->machine && start_engine(jit) ? jit : nullptr;
}

LLVMContextRef jit_context(const Jit *jit) { return jit->context; }

static bool verify(Jit *jit, LLVMModuleRef module) {
  char *problem = nullptr;
  bool failed = LLVMVerifyModule(module, LLVMReturnStatusAction, &problem);
  return report(jit, failed, problem);
}

static bool check_processor(Jit *jit, const char *name, LLVMModuleRef module) {
  const char *own = LLVMOrcLLJITGetTripleString(jit->engine), *given = LLVMGetTarget(module);
  if (!*given || strncmp(own, given, strcspn(own, "-") + 1) == 0)
    return true;
  diagnose_error(jit->diagnostics, jit->place, "'%s' was compiled for %s, but this machine is %s",
                 name, given, own);
  return false;
}

LLVMModuleRef jit_read_module(Jit *jit, const char *name, const void *bytes, size_t size) {
  working = jit;
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, name);
  LLVMModuleRef module = nullptr;
  char *problem = nullptr;
  bool failed = LLVMParseIRInContext2(jit->context, buffer, &module, &problem);
  LLVMDisposeMemoryBuffer(buffer);
  if (!report(jit, failed, problem))
    return nullptr;
  if (!verify(jit, module) || !check_processor(jit, name, module))
    g_clear_pointer(&module, LLVMDisposeModule);
  return module;
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void jit_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
  LLVMAddAttributeAtIndex(function, index,
                          LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

LLVMAttributeRef jit_get_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                   const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

void jit_remove_attribute(LLVMValueRef value, const char *name) {
  (LLVMIsAFunction(value) ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(
      value, JIT_WHOLE_FUNCTION, attribute_kind(name));
}

/* Clang stamps a generic processor on each function, which would win over the host's. */
static void target_host(Jit *jit, LLVMModuleRef module) {
  static const char *const stamps[] = {"target-cpu", "target-features", "tune-cpu"};
  LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(jit->engine));
  LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(jit->engine));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    for (size_t k = 0; k < G_N_ELEMENTS(stamps); k++)
      LLVMRemoveStringAttributeAtIndex(function, JIT_WHOLE_FUNCTION, stamps[k],
                                       (unsigned)strlen(stamps[k]));
}

bool jit_optimize(Jit *jit, LLVMModuleRef module, const char *passes) {
  working = jit;
  target_host(jit, module);
  if (!verify(jit, module))
    return false;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  /* The one pass of clang -O2 that is off unless asked for. */
  LLVMPassBuilderOptionsSetSLPVectorization(options, true);
  LLVMErrorRef error = LLVMRunPasses(module, passes, jit->machine, options);
  LLVMDisposePassBuilderOptions(options);
  return succeeded(jit, error);
}

size_t jit_function_length(LLVMValueRef function) {
  size_t length = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef item = LLVMGetFirstInstruction(block); item;
         item = LLVMGetNextInstruction(item))
      length++;
  return length;
}

void jit_print(LLVMModuleRef module, FILE *out) {
  char *text = LLVMPrintModuleToString(module);
  fputs(text, out);
  LLVMDisposeMessage(text);
}

bool jit_add_module(Jit *jit, LLVMModuleRef module) {
  return succeeded(jit, LLVMOrcLLJITAddLLVMIRModule(
                            jit->engine, LLVMOrcLLJITGetMainJITDylib(jit->engine),
                            LLVMOrcCreateNewThreadSafeModule(module, jit->context_owner)));
}

bool jit_define(Jit *jit, const char *name, JitFunction function) {
  LLVMOrcCSymbolMapPair symbol = {
      LLVMOrcLLJITMangleAndIntern(jit->engine, name),
      {(uintptr_t)function,
       {LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0}}};
  return succeeded(jit, LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit->engine),
                                              LLVMOrcAbsoluteSymbols(&symbol, 1)));
}

static uintptr_t address_of(Jit *jit, const char *name) {
  LLVMOrcExecutorAddress address = 0;
  size_t errors = jit->diagnostics->error_count;
  working = jit;
  bool found = succeeded(jit, LLVMOrcLLJITLookup(jit->engine, &address, name));
  return found && jit->diagnostics->error_count == errors ? (uintptr_t)address : 0;
}

JitFunction jit_lookup(Jit *jit, const char *name) { return (JitFunction)address_of(jit, name); }

void *jit_lookup_data(Jit *jit, const char *name) { return (void *)address_of(jit, name); }
