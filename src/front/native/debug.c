/* LLVM's C interface has no getters for most of this, so nodes are read by operand and as text. */
#include "front/native/debug.h"

#include "front/native/host/demangle.h"
#include "front/native/walk.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

constexpr int SCOPE_OPERAND = 1;
constexpr int NAME_OPERAND = 2;
constexpr int NESTING_LIMIT = 100;

static LLVMValueRef operand(LLVMValueRef node, unsigned index) {
  return node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node)
             ? LLVMGetOperand(node, index)
             : nullptr;
}

static bool is_kind(LLVMValueRef node, LLVMMetadataKind kind) {
  return node && LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == kind;
}

static LLVMValueRef subprogram_of(LLVMValueRef function) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  return subprogram ? LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(function)), subprogram)
                    : nullptr;
}

static void append_qualified(GString *out, LLVMValueRef scope, size_t depth) {
  if (!scope || depth > NESTING_LIMIT || is_kind(scope, LLVMDIFileMetadataKind) ||
      is_kind(scope, LLVMDICompileUnitMetadataKind))
    return;
  append_qualified(out, operand(scope, SCOPE_OPERAND), depth + 1);
  unsigned length = 0;
  LLVMValueRef name = operand(scope, NAME_OPERAND);
  const char *text = name ? LLVMGetMDString(name, &length) : nullptr;
  if (length)
    g_string_append_printf(out, "%s%.*s", out->len ? "::" : "", (int)length, text);
}

static bool ends_in_operator(const GString *text) {
  size_t length = text->len;
  while (length && strchr("<>-=", text->str[length - 1]))
    length--;
  return length >= strlen("operator") &&
         strncmp(text->str + length - strlen("operator"), "operator", strlen("operator")) == 0;
}

/* Drops what stands in angle brackets, and a list of parameters. */
static char *plain_name(Arena *arena, const char *name) {
  GString *out = g_string_new(nullptr);
  size_t depth = 0;
  for (const char *at = name; *at; at++) {
    bool of_operator = depth == 0 && ends_in_operator(out) &&
                       (*at != '(' || g_str_has_suffix(out->str, "operator")) &&
                       !(*at == '<' && !g_str_has_suffix(out->str, "operator") &&
                         (g_ascii_isalpha(at[1]) || at[1] == '_'));
    if (*at == '(' && depth == 0 && !of_operator)
      break;
    depth += *at == '<' && !of_operator;
    if (depth == 0)
      g_string_append_c(out, *at);
    depth -= depth && *at == '>';
  }
  return g_strchomp(arena_take_string(arena, out));
}

char *function_name(Arena *arena, LLVMValueRef function) {
  g_autoptr(GString) qualified = g_string_new(nullptr);
  append_qualified(qualified, subprogram_of(function), 0);
  if (qualified->len)
    return plain_name(arena, qualified->str);
  /* A template's symbol starts with the type of its result. */
  char *name = plain_name(arena, demangle(arena, symbol_of(function)));
  char *space =
      g_strrstr_len(name, strstr(name, "operator") ? strstr(name, "operator") - name : -1, " ");
  return space ? space + 1 : name;
}

char *source_path_of(Arena *arena, LLVMValueRef value) {
  unsigned name_length = 0, folder_length = 0;
  const char *name = LLVMGetDebugLocFilename(value, &name_length);
  const char *folder = LLVMGetDebugLocDirectory(value, &folder_length);
  if (!name_length)
    return nullptr;
  g_autofree char *base = g_canonicalize_filename(
      arena_format(arena, "%.*s", (int)folder_length, folder_length ? folder : ""), nullptr);
  return arena_own(
      arena, g_canonicalize_filename(arena_format(arena, "%.*s", (int)name_length, name), base),
      g_free);
}

bool path_is_of_system(const char *path) {
  return g_regex_match_simple(
      "^/usr/(local/)?(include|lib)/|/sysroot/usr/include/|/include/c\\+\\+/|/lib/clang/", path, 0,
      0);
}

static bool says(LLVMValueRef node, const char *part) {
  char *text = LLVMPrintValueToString(node);
  bool found = strstr(text, part) != nullptr;
  LLVMDisposeMessage(text);
  return found;
}

static bool is_type(LLVMValueRef node) {
  return is_kind(node, LLVMDIBasicTypeMetadataKind) ||
         is_kind(node, LLVMDIDerivedTypeMetadataKind) ||
         is_kind(node, LLVMDICompositeTypeMetadataKind) ||
         is_kind(node, LLVMDISubroutineTypeMetadataKind);
}

/* Its place among the operands differs between versions. null stands for void. */
static LLVMValueRef base_type(LLVMValueRef node) {
  for (unsigned k = NAME_OPERAND + 1; k < LLVMGetMDNodeNumOperands(node); k++)
    if (is_type(operand(node, k)))
      return operand(node, k);
  return nullptr;
}

static bool is_pointer(LLVMValueRef type) { return type && says(type, "DW_TAG_pointer_type"); }

/* Looks through typedefs, qualifiers and enumerations. */
static LLVMValueRef underlying(LLVMValueRef type) {
  for (size_t depth = 0; type && depth < NESTING_LIMIT; depth++) {
    if (is_kind(type, LLVMDIDerivedTypeMetadataKind)
            ? is_pointer(type) || says(type, "reference_type") || says(type, "ptr_to_member")
            : !says(type, "DW_TAG_enumeration_type"))
      break;
    type = base_type(type);
  }
  return type;
}

static Element element_of_type(LLVMValueRef type) {
  if (is_pointer(type)) {
    LLVMValueRef target = underlying(base_type(type));
    return target && says(target, "name: \"char\"") ? element_named("char *") : (Element){};
  }
  if (!is_kind(type, LLVMDIBasicTypeMetadataKind) || says(type, "128\"") != says(type, "int128"))
    return (Element){};
  ElementKind kind = says(type, "name: \"char\"")                                ? ELEMENT_CHAR
                     : says(type, "DW_ATE_float")                                ? ELEMENT_REAL
                     : says(type, "DW_ATE_boolean")                              ? ELEMENT_BOOL
                     : says(type, "DW_ATE_signed")                               ? ELEMENT_SIGNED
                     : says(type, "DW_ATE_unsigned") || says(type, "DW_ATE_UTF") ? ELEMENT_UNSIGNED
                                                                                 : ELEMENT_UNKNOWN;
  return element_of(kind, LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8);
}

static Parameter parameter_of_machine_type(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMPointerTypeKind)
    return (Parameter){.kind = PARAMETER_POINTER};
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  Element element = bits ? element_of(bits == 1 ? ELEMENT_BOOL : ELEMENT_SIGNED, (bits + 7) / 8)
                         : element_named(kind == LLVMFloatTypeKind      ? "float"
                                         : kind == LLVMDoubleTypeKind   ? "double"
                                         : kind == LLVMX86_FP80TypeKind ? "long double"
                                                                        : "");
  return (Parameter){element.kind ? PARAMETER_NUMBER : PARAMETER_UNFIT, element};
}

static Parameter refine(Parameter machine, LLVMValueRef declared) {
  LLVMValueRef type = underlying(declared);
  bool points = is_pointer(type);
  LLVMValueRef target = points ? underlying(base_type(type)) : type;
  if (points != (machine.kind == PARAMETER_POINTER))
    return (Parameter){};
  if (points && (!target || is_kind(target, LLVMDISubroutineTypeMetadataKind)))
    return (Parameter){.kind = target ? PARAMETER_FUNCTION : PARAMETER_POINTER};
  Element element = element_of_type(target);
  /* An old-style definition is handed a double for its float. */
  if (!points && element.size != machine.element.size)
    return element.kind ? machine : (Parameter){};
  return (Parameter){!element.kind ? PARAMETER_UNFIT
                     : points      ? PARAMETER_ARRAY
                                   : PARAMETER_NUMBER,
                     element};
}

/* The result's type, then those of the parameters; or null. */
static LLVMValueRef declared_types(LLVMValueRef function) {
  LLVMValueRef subprogram = subprogram_of(function);
  LLVMValueRef type = subprogram ? base_type(subprogram) : nullptr;
  LLVMValueRef list = type ? operand(type, LLVMGetMDNodeNumOperands(type) - 1) : nullptr;
  return list && LLVMGetMDNodeNumOperands(list) ? list : nullptr;
}

Signature function_signature(Arena *arena, LLVMValueRef function) {
  LLVMAttributeRef result = jit_get_attribute(function, 1, "sret");
  Signature signature = {.result_room = result ? LLVMGetTypeAttributeValue(result) : nullptr};
  unsigned first = result != nullptr, count = LLVMCountParams(function) - first;
  LLVMValueRef types = declared_types(function);
  unsigned declared = types ? LLVMGetMDNodeNumOperands(types) - 1 : count;
  declared -= types && declared && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
  signature.count = declared;
  signature.parameters = ARENA_ARRAY(arena, Parameter, declared);
  /* Otherwise a structure has been taken apart, and none of them can be matched. */
  for (unsigned k = 0; declared == count && k < count; k++) {
    Parameter machine = parameter_of_machine_type(LLVMTypeOf(LLVMGetParam(function, first + k)));
    signature.parameters[k] = types ? refine(machine, operand(types, k + 1)) : machine;
  }
  return signature;
}
