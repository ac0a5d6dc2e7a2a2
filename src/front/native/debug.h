/* What a module's debug information says of its functions. Code without any still gets answers. */
#ifndef MLA_FRONT_NATIVE_DEBUG_H
#define MLA_FRONT_NATIVE_DEBUG_H

#include "front/native/host/element.h"

#include <llvm-c/Core.h>

/* As the source has it: with namespaces and classes, without template arguments or parameters. */
char *function_name(Arena *arena, LLVMValueRef function);
/* The absolute path of the source file that holds a function or an instruction, or null. */
char *source_path_of(Arena *arena, LLVMValueRef value);
bool path_is_of_system(const char *path);

typedef enum {
  PARAMETER_UNFIT, /* a structure, a reference, or a pointer to one */
  PARAMETER_NUMBER,
  PARAMETER_ARRAY,
  PARAMETER_FUNCTION,
  PARAMETER_POINTER, /* to something unknown */
} ParameterKind;

typedef struct {
  ParameterKind kind;
  Element element;
} Parameter;

typedef struct {
  Parameter *parameters;
  size_t count;
  LLVMTypeRef result_room; /* if the caller must first pass room for the result, its type */
} Signature;

Signature function_signature(Arena *arena, LLVMValueRef function);

#endif
