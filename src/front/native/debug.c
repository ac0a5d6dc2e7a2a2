/* LLVM's C interface has no getters for the links between nodes, so they are read by operand. */
#include "front/native/debug.h"

#include "front/native/host/demangle.h"
#include "front/native/walk.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

constexpr unsigned SCOPE_OPERAND = 1;
constexpr unsigned NAME_OPERAND = 2;
constexpr unsigned FUNCTION_TYPE_OPERAND = 4; /* of a subprogram */
constexpr unsigned BASE_TYPE_OPERAND = 5;     /* of a derived type or an enumeration */
constexpr unsigned TYPE_LIST_OPERAND = 5;     /* of a function's type */
constexpr int NESTING_LIMIT = 100;

/* From the DWARF 5 standard, sections 7.5.3 and 7.8. */
enum : uint16_t {
  DW_TAG_enumeration_type = 0x04,
  DW_TAG_pointer_type = 0x0f,
  DW_TAG_typedef = 0x16,
  DW_TAG_const_type = 0x26,
  DW_TAG_volatile_type = 0x35,
  DW_TAG_restrict_type = 0x37,
  DW_TAG_template_alias = 0x43,
  DW_TAG_atomic_type = 0x47,
  DW_TAG_immutable_type = 0x4b,
};
enum : LLVMDWARFTypeEncoding {
  DW_ATE_boolean = 0x02,
  DW_ATE_float = 0x04,
  DW_ATE_signed = 0x05,
  DW_ATE_signed_char = 0x06,
  DW_ATE_unsigned = 0x07,
  DW_ATE_unsigned_char = 0x08,
  DW_ATE_UTF = 0x10,
};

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

/* 0 for a basic type, a function's, and void, which is null. */
static uint16_t tag_of(LLVMValueRef type) {
  return is_kind(type, LLVMDIDerivedTypeMetadataKind) ||
                 is_kind(type, LLVMDICompositeTypeMetadataKind)
             ? LLVMGetDINodeTag(LLVMValueAsMetadata(type))
             : 0;
}

static bool is_pointer(LLVMValueRef type) { return tag_of(type) == DW_TAG_pointer_type; }

/* Looks through typedefs, qualifiers and enumerations. */
static LLVMValueRef underlying(LLVMValueRef type) {
  for (size_t depth = 0; depth < NESTING_LIMIT; depth++)
    switch (tag_of(type)) {
    case DW_TAG_typedef:
    case DW_TAG_template_alias:
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
    case DW_TAG_immutable_type:
    case DW_TAG_enumeration_type:
      type = operand(type, BASE_TYPE_OPERAND);
      break;
    default:
      return type;
    }
  return type;
}

static LLVMValueRef target_of(LLVMValueRef pointer) {
  return underlying(operand(pointer, BASE_TYPE_OPERAND));
}

static bool is_basic_type_named(LLVMValueRef type, const char *name) {
  size_t length = 0;
  const char *own = is_kind(type, LLVMDIBasicTypeMetadataKind)
                        ? LLVMDITypeGetName(LLVMValueAsMetadata(type), &length)
                        : "";
  return length == strlen(name) && memcmp(own, name, length) == 0;
}

/* An encoding has no getter either. But LLVM keeps one copy of equal nodes, so a type that is built
 * again with its own encoding is the very same node. */
static ElementKind kind_of_basic_type(LLVMModuleRef module, LLVMMetadataRef type) {
  static const struct {
    LLVMDWARFTypeEncoding encoding;
    ElementKind kind;
  } kinds[] = {{DW_ATE_boolean, ELEMENT_BOOL},      {DW_ATE_float, ELEMENT_REAL},
               {DW_ATE_signed, ELEMENT_SIGNED},     {DW_ATE_signed_char, ELEMENT_SIGNED},
               {DW_ATE_unsigned, ELEMENT_UNSIGNED}, {DW_ATE_unsigned_char, ELEMENT_UNSIGNED},
               {DW_ATE_UTF, ELEMENT_UNSIGNED}};
  size_t length = 0;
  const char *name = LLVMDITypeGetName(type, &length);
  LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
  ElementKind kind = ELEMENT_UNKNOWN;
  for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
    if (type == LLVMDIBuilderCreateBasicType(builder, name, length, LLVMDITypeGetSizeInBits(type),
                                             kinds[k].encoding, LLVMDITypeGetFlags(type)))
      kind = kinds[k].kind;
  LLVMDisposeDIBuilder(builder);
  return kind;
}

/* Rust's char is wider. */
static bool is_plain_char(LLVMValueRef type) {
  return is_basic_type_named(type, "char") &&
         LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) == CHAR_BIT;
}

static Element element_of_type(LLVMModuleRef module, LLVMValueRef type) {
  if (is_pointer(type))
    return is_plain_char(target_of(type)) ? element_named("char *") : (Element){};
  if (is_plain_char(type))
    return element_named("char");
  if (!is_kind(type, LLVMDIBasicTypeMetadataKind))
    return (Element){};
  LLVMMetadataRef basic = LLVMValueAsMetadata(type);
  Element element =
      element_of(kind_of_basic_type(module, basic), LLVMDITypeGetSizeInBits(basic) / CHAR_BIT);
  /* Only its name tells a long double from a __float128. */
  bool is_wide_real = element.kind == ELEMENT_REAL && element.size > sizeof(double);
  return is_wide_real && !is_basic_type_named(type, "long double") ? (Element){} : element;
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

static Parameter refine(LLVMModuleRef module, Parameter machine, LLVMValueRef declared) {
  LLVMValueRef type = underlying(declared);
  bool points = is_pointer(type);
  LLVMValueRef target = points ? target_of(type) : type;
  if (points != (machine.kind == PARAMETER_POINTER))
    return (Parameter){};
  if (points && (!target || is_kind(target, LLVMDISubroutineTypeMetadataKind)))
    return (Parameter){.kind = target ? PARAMETER_FUNCTION : PARAMETER_POINTER};
  Element element = element_of_type(module, target);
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
  LLVMValueRef list =
      operand(operand(subprogram_of(function), FUNCTION_TYPE_OPERAND), TYPE_LIST_OPERAND);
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
    signature.parameters[k] =
        types ? refine(LLVMGetGlobalParent(function), machine, operand(types, k + 1)) : machine;
  }
  return signature;
}
