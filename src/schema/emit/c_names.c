// The C names of things, and the check that no two of them are the same.
#include "schema/emit/generator.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_NAMES = 500000 };

// The keywords of C and C++, and the macros that their compilers and standard headers define.
static const char taken_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
    " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum errno explicit"
    " export extern false float for friend goto if inline int int32_t int64_t linux long mutable"
    " namespace new noexcept not not_eq NULL nullptr operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return self short signed sizeof static"
    " static_assert static_cast stderr stdin stdout struct switch template this thread_local throw"
    " true try typedef typeid typename typeof union unix unsigned using virtual void volatile"
    " wchar_t while xor xor_eq"
    " int8_t int16_t uint8_t uint16_t uint32_t uint64_t intmax_t uintmax_t intptr_t uintptr_t"
    " max_align_t offsetof ptrdiff_t size_t nullptr_t typeof_unqual i386"
    " int_fast8_t int_fast16_t int_fast32_t int_fast64_t uint_fast8_t uint_fast16_t uint_fast32_t"
    " uint_fast64_t int_least8_t int_least16_t int_least32_t int_least64_t uint_least8_t"
    " uint_least16_t uint_least32_t uint_least64_t"
    " _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary _Noreturn _Pragma"
    " _Static_assert _Thread_local ";

// Each of `words` has a space on either side.
static bool is_listed(const char *words, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(words, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

// One of <stdint.h>, such as INT32_MAX.
static bool is_limit_macro(const char *name)
{
    static const char types[] =
        " INT8 INT16 INT32 INT64 INTMAX INTPTR INT_FAST8 INT_FAST16 INT_FAST32 INT_FAST64"
        " INT_LEAST8 INT_LEAST16 INT_LEAST32 INT_LEAST64 PTRDIFF SIG_ATOMIC SIZE WCHAR WINT ";
    const char *ending = strrchr(name, '_');
    if (!ending || !is_listed(" _MAX _MIN _WIDTH ", ending)) return false;
    bool is_unsigned = kith_starts_with(name, "UINT") || kith_starts_with(name, "SIZE");
    if (is_unsigned && kith_streq(ending, "_MIN")) return false;
    name += *name == 'U' && is_unsigned;
    char type[16];
    snprintf(type, sizeof type, "%.*s", (int)(ending - name), name);
    return *type && is_listed(types, type);
}

static bool is_taken_word(const char *name)
{
    size_t length = strlen(name);
    bool predefined =
        length > 4 && kith_starts_with(name, "__") && kith_streq(name + length - 2, "__");
    return predefined || is_listed(taken_words, name) || is_limit_macro(name);
}

const char *c_member(generator *gen, const char *name)
{
    return is_taken_word(name) ? TEXT(gen, "%s_", name) : name;
}

const char *claim_name(generator *gen, name_use use, const char *name)
{
    name_claim claim = {name, use, gen->claims.count, false};
    *SCHEMA_APPEND(gen->unit, &gen->claims) = claim;
    return name;
}

const char *claim_type(generator *gen, name_use use, const char *name)
{
    claim_name(gen, use, name);
    gen->claims.items[gen->claims.count - 1].is_type = true;
    return name;
}

const char *claim_member(generator *gen, name_use use, const char *scope, const char *name)
{
    const char *member = c_member(gen, name);
    claim_name(gen, use, TEXT(gen, "%s.%s", scope, member));
    return member;
}

kith_status check_claim_count(const generator *gen, const declaration *last)
{
    if (gen->claims.count <= MAX_NAMES) return KITH_OK;
    return SCHEMA_FAIL(gen->unit, KITH_ERROR_LIMIT, &last->name,
                       "more than the limit of %d generated names", MAX_NAMES);
}

static const kith_origin *origin_of(const name_use *use)
{
    if (use->part) return &use->part->origin;
    return use->owner ? &use->owner->name.origin : NULL;
}

static const char *describe(generator *gen, const name_use *use)
{
    if (!use->owner) return "the schema's own table";
    const char *owner = TEXT(gen, "%s %s", keyword_of(use->owner), use->owner->name.text);
    return use->part ? TEXT(gen, "%s \"%s\" of %s", use->what, use->part->text, owner) : owner;
}

static int compare_claims(const void *first, const void *second)
{
    const name_claim *a = first;
    const name_claim *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : a->order - b->order;
}

static kith_status check_word(generator *gen, const name_claim *claim)
{
    const declaration *owner = claim->use.owner;
    if (!owner || owner->file->module || strchr(claim->name, '.')) return KITH_OK;
    const char *name = claim->name;
    bool bare = kith_streq(name, owner->c_name);
    if (!is_taken_word(name) && !kith_streq(name, "std") && !kith_streq(name, "main"))
        return KITH_OK;
    return KITH_FAIL(gen->unit->report, KITH_ERROR_VALUE, origin_of(&claim->use),
                     "rename %s: C or C++ has its own use for %s", describe(gen, &claim->use),
                     bare ? "that word" : TEXT(gen, "the generated name \"%s\"", name));
}

static int compare_name(const void *name, const void *claim)
{
    return strcmp(name, ((const name_claim *)claim)->name);
}

// A member or parameter would hide a type of its name from those that follow. Claims are sorted.
static kith_status check_member(generator *gen, const name_claim *claim)
{
    const char *dot = strrchr(claim->name, '.');
    if (!dot || !claim->use.owner || claim->is_type) return KITH_OK;
    const name_claim *type =
        bsearch(dot + 1, gen->claims.items, (size_t)gen->claims.count, sizeof *type, compare_name);
    if (!type || !type->is_type) return KITH_OK;
    return KITH_FAIL(gen->unit->report, KITH_ERROR_DUPLICATE, origin_of(&claim->use),
                     "rename %s: in C it would hide the type of that name",
                     describe(gen, &claim->use));
}

// One slip usually makes several names collide, so only the earliest is told of.
kith_status check_claims(generator *gen)
{
    name_claim *claims = gen->claims.items;
    for (int i = 0; i < gen->claims.count; i++) KITH_TRY(check_word(gen, &claims[i]));
    qsort(claims, (size_t)gen->claims.count, sizeof *claims, compare_claims);

    const name_claim *later = NULL;
    for (int i = 1; i < gen->claims.count; i++)
        if (kith_streq(claims[i - 1].name, claims[i].name) &&
            (!later || claims[i].order < later->order))
            later = &claims[i];
    for (int i = 0; !later && i < gen->claims.count; i++) KITH_TRY(check_member(gen, &claims[i]));
    if (!later) return KITH_OK;

    const name_use *earlier = &later[-1].use;
    bool blame_later = later->use.owner && !later->use.owner->file->module;
    return KITH_FAIL(gen->unit->report, KITH_ERROR_DUPLICATE,
                     origin_of(blame_later ? &later->use : earlier),
                     "the generated name \"%s\" would stand for both %s and %s; rename one",
                     later->name, describe(gen, earlier), describe(gen, &later->use));
}

static const char *list_type(generator *gen, const kith_type *element)
{
    const kith_type *innermost = element;
    while (innermost->kind == KITH_KIND_LIST) innermost = innermost->element;
    if (innermost->kind == KITH_KIND_RECORD || innermost->kind == KITH_KIND_ENUM)
        return TEXT(gen, "%sList", c_type_name(gen, element));
    if (element != innermost) return TEXT(gen, "%s_list", c_type(gen, element));
    return TEXT(gen, "kith_%s_list", element->name);
}

const char *c_type_name(generator *gen, const kith_type *type)
{
    static const char *const simple[] = {
        [KITH_KIND_BOOL] = "bool",      [KITH_KIND_I32] = "int32_t",
        [KITH_KIND_I64] = "int64_t",    [KITH_KIND_F32] = "float",
        [KITH_KIND_F64] = "double",     [KITH_KIND_STR] = "const char *",
        [KITH_KIND_VEC2] = "kith_vec2", [KITH_KIND_VEC3] = "kith_vec3",
        [KITH_KIND_QUAT] = "kith_quat", [KITH_KIND_ENTITY] = "kith_entity",
        [KITH_KIND_ANY] = "kith_value",
    };
    if (!type) return "void";
    if (simple[type->kind]) return simple[type->kind];
    if (type->kind == KITH_KIND_LIST) return list_type(gen, type->element);
    const declaration *item = DECLARATION_OF(type, type);
    return item->kind == DECLARES_EVENT ? TEXT(gen, "%s_event", item->c_name) : item->c_name;
}

// Parameters and locals start with a small letter, and hide a typedef of their name, but not a tag.
const char *c_declared_type(generator *gen, const declaration *item)
{
    const char *name = item->c_name;
    if (item->file->module || *name < 'a' || *name > 'z') return name;
    return TEXT(gen, "%s %s", item->kind == DECLARES_ENUM ? "enum" : "struct", name);
}

const char *c_type(generator *gen, const kith_type *type)
{
    bool declared = type && (type->kind == KITH_KIND_RECORD || type->kind == KITH_KIND_ENUM);
    const declaration *item = declared ? DECLARATION_OF(type, type) : NULL;
    return item && item->kind != DECLARES_EVENT ? c_declared_type(gen, item)
                                                : c_type_name(gen, type);
}

const char *c_declare(generator *gen, const kith_type *type, const char *name)
{
    bool pointer = type && type->kind == KITH_KIND_STR;
    return TEXT(gen, "%s%s%s", c_type(gen, type), pointer ? "" : " ", name);
}

static const char *join_parameters(generator *gen, const kith_operation *operation, bool typed)
{
    kith_buffer joined = {0};
    for (int i = 0; i < operation->parameter_count; i++) {
        const kith_field *parameter = &operation->parameters[i];
        const char *name = c_member(gen, parameter->name);
        kith_buffer_format(&joined, ", %s", typed ? c_declare(gen, parameter->type, name) : name);
    }
    return schema_keep(gen->unit, &joined);
}

const char *c_parameters(generator *gen, const kith_operation *operation)
{
    return join_parameters(gen, operation, true);
}

const char *c_arguments(generator *gen, const kith_operation *operation)
{
    return join_parameters(gen, operation, false);
}

bool first_time(generator *gen, name_list *list, const char *name)
{
    if (kith_str_list_find((kith_str_list){list->items, list->count}, name) >= 0) return false;
    *SCHEMA_APPEND(gen->unit, list) = name;
    return true;
}

const char *own_name(generator *gen, const declaration *item, const char *suffix)
{
    return claim_name(gen, (name_use){.owner = item}, TEXT(gen, "%s%s", item->c_name, suffix));
}
