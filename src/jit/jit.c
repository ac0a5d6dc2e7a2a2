#include "jit/jit.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

struct Jit {
  Diagnostics *diagnostics;
  Span place;
  LLVMContextRef context;
  LLVMOrcThreadSafeContextRef context_owner;
  LLVMTargetMachineRef machine; /* for the passes; the engine consumes one of its own */
  LLVMOrcLLJITRef engine;
};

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
  char *triple = LLVMGetDefaultTargetTriple(), *problem = NULL;
  char *cpu = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
  LLVMTargetRef target = NULL;
  LLVMTargetMachineRef machine = NULL;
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
  LLVMOrcDefinitionGeneratorRef process = NULL;
  if (!succeeded(jit, LLVMOrcCreateLLJIT(&jit->engine, builder)) ||
      !succeeded(jit, LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
                          &process, LLVMOrcLLJITGetGlobalPrefix(jit->engine), NULL, NULL)))
    return false;
  LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit->engine), process);
  return true;
}

Jit *jit_new(Arena *arena, Diagnostics *diagnostics, Span place) {
  Jit *jit = arena_own(arena, ARENA_NEW(arena, Jit), release_jit);
  *jit = (Jit){.diagnostics = diagnostics, .place = place};
#if LLVM_VERSION_MAJOR >= 21
  jit->context = LLVMContextCreate();
  jit->context_owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(jit->context);
#else
  jit->context_owner = LLVMOrcCreateNewThreadSafeContext();
  jit->context = LLVMOrcThreadSafeContextGetContext(jit->context_owner);
#endif
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  /* Without the parser, inline assembly aborts the process. */
  LLVMInitializeNativeAsmParser();
  jit->machine = host_machine(jit);
  return jit->machine && start_engine(jit) ? jit : NULL;
}

LLVMContextRef jit_context(const Jit *jit) { return jit->context; }

LLVMModuleRef jit_read_module(Jit *jit, const void *bytes, size_t size) {
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, "mla");
  LLVMModuleRef module = NULL;
  char *problem = NULL;
#if LLVM_VERSION_MAJOR >= 22
  bool failed = LLVMParseIRInContext2(jit->context, buffer, &module, &problem);
  LLVMDisposeMemoryBuffer(buffer);
#else
  bool failed = LLVMParseIRInContext(jit->context, buffer, &module, &problem);
#endif
  return report(jit, failed, problem) ? module : NULL;
}

void jit_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, kind, 0));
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
  char *problem = NULL;
  target_host(jit, module);
  bool failed = LLVMVerifyModule(module, LLVMReturnStatusAction, &problem);
  if (!report(jit, failed, problem))
    return false;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, passes, jit->machine, options);
  LLVMDisposePassBuilderOptions(options);
  return succeeded(jit, error);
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

JitFunction jit_lookup(Jit *jit, const char *name) {
  LLVMOrcExecutorAddress address = 0;
  return succeeded(jit, LLVMOrcLLJITLookup(jit->engine, &address, name))
             ? (JitFunction)(uintptr_t)address
             : NULL;
}
