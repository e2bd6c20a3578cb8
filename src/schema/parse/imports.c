// Finds a schema's text, and that of all it imports.
#include "core/os/files.h"
#include "schema/parse/compilation.h"

#include <stdlib.h>

enum { LARGEST_SCHEMA = 4 << 20 };

static kith_status load_imports(compilation *unit, schema_file *file);

static void name_file(compilation *unit, schema_file *file)
{
    const char *slash = strrchr(file->path, '/');
    const char *name = slash ? slash + 1 : file->path;
    size_t length = strlen(name) - (kith_has_extension(name, ".kith") ? strlen(".kith") : 0);
    file->stem = schema_format(unit, "%.*s", (int)length, name);

    const char *prefix = file->module ? "kith_" : "";
    if (*name >= '0' && *name <= '9') prefix = "schema_";
    char *c_name = (char *)schema_format(unit, "%s%s", prefix, file->stem);
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    for (char *at = c_name; *at; at++)
        if (!strchr(allowed, *at)) *at = '_';
    file->c_name = c_name;
}

static kith_status check_name(const compilation *unit, const schema_file *file,
                              const kith_origin *origin)
{
    if (!file->module && kith_is_reserved_name(file->c_name))
        return KITH_FAIL(unit->report, KITH_ERROR_VALUE, origin,
                         "rename %s: names that start with \"kith\" are reserved", file->path);
    if (strpbrk(file->stem, "\"\\\n") || !*file->stem)
        return KITH_FAIL(unit->report, KITH_ERROR_VALUE, origin,
                         "rename %s: C cannot include a file of that name", file->path);
    for (int i = 0; i < unit->opened.count; i++)
        if (kith_streq(unit->opened.items[i]->c_name, file->c_name))
            return KITH_FAIL(unit->report, KITH_ERROR_DUPLICATE, origin,
                             "%s and %s would both generate \"%s_schema\"; rename one",
                             unit->opened.items[i]->path, file->path, file->c_name);
    return KITH_OK;
}

// `wanted` has its path, identity and `module`.
static kith_status add_file(compilation *unit, const schema_file *wanted, const kith_origin *origin,
                            const kith_buffer *text, schema_file **result)
{
    for (int i = 0; i < unit->opened.count; i++) {
        *result = unit->opened.items[i];
        if (!kith_streq((*result)->identity, wanted->identity)) continue;
        if ((*result)->loaded) return KITH_OK;
        return KITH_FAIL(unit->report, KITH_ERROR_VALUE, origin,
                         "imports go round in a circle, back to %s", (*result)->path);
    }
    if (unit->opened.count == SCHEMA_MAX_FILES)
        return KITH_FAIL(unit->report, KITH_ERROR_LIMIT, origin,
                         "more than the limit of %d schema files", SCHEMA_MAX_FILES);

    schema_file *file = *result = SCHEMA_NEW(unit, schema_file, 1);
    *file = *wanted;
    file->number = unit->opened.count;
    name_file(unit, file);
    KITH_TRY(check_name(unit, file, origin));
    *SCHEMA_APPEND(unit, &unit->opened) = file;
    KITH_TRY(schema_parse(unit, file, text->data ? text->data : "", text->size));
    KITH_TRY(load_imports(unit, file));
    file->loaded = true;
    *SCHEMA_APPEND(unit, &unit->files) = file;
    return KITH_OK;
}

static kith_status load_file(compilation *unit, const char *path, bool module,
                             const kith_origin *named_at, schema_file **file)
{
    kith_buffer text = {0};
    kith_status status = kith_read_file(path, LARGEST_SCHEMA, named_at, &text, unit->report);
    if (status == KITH_OK) {
        // A lone CR ends a line too, and would otherwise leave the first comment running on.
        for (size_t i = 0; i < text.size; i++)
            if (text.data[i] == '\r' && text.data[i + 1] != '\n') text.data[i] = '\n';
        char real[KITH_PATH_SIZE];
        schema_file wanted = {.path = path, .module = module};
        wanted.identity = schema_format(unit, "%s", kith_real_path(path, real) ? real : path);
        kith_origin whole_file = {.file = path};
        status = add_file(unit, &wanted, named_at ? named_at : &whole_file, &text, file);
    }
    kith_buffer_free(&text);
    return status;
}

static kith_status load_module(compilation *unit, const schema_name *name, schema_file **file)
{
    kith_suggestion suggestion = {.written = name->text};
    for (const schema_module *module = schema_modules; module->name; module++) {
        schema_file wanted = {.path = schema_format(unit, "kith/%s.kith", module->name),
                              .identity = schema_format(unit, "kith.%s", module->name),
                              .module = true};
        kith_buffer text = {.data = (char *)module->text, .size = strlen((char *)module->text)};
        if (kith_streq(wanted.identity, name->text))
            return add_file(unit, &wanted, &name->origin, &text, file);
        kith_suggest(&suggestion, wanted.identity);
    }
    return SCHEMA_FAIL(unit, KITH_ERROR_UNKNOWN, name, "unknown module \"%s\"%s", name->text,
                       kith_suggestion_text(&suggestion));
}

static kith_status load_import(compilation *unit, const schema_file *file, import_syntax *import)
{
    if (import->module) return load_module(unit, &import->name, &import->file);
    const char *path = import->name.text;
    if (*path != '/' && strchr(file->path, '/'))
        path = schema_format(unit, "%s/%s",
                             (char *)schema_need((void *)kith_folder_of(unit->arena, file->path)),
                             path);
    return load_file(unit, path, false, &import->name.origin, &import->file);
}

static kith_status load_imports(compilation *unit, schema_file *file)
{
    if (!kith_streq(file->c_name, "kith_builtin"))
        *SCHEMA_APPEND(unit, &file->imports) =
            (import_syntax){{"kith.builtin", {.file = file->path}}, true, NULL};
    file->sees[file->number] = true;
    for (int i = 0; i < file->imports.count; i++) {
        import_syntax *import = &file->imports.items[i];
        KITH_TRY(load_import(unit, file, import));
        for (int seen = 0; seen < SCHEMA_MAX_FILES; seen++)
            file->sees[seen] |= import->file->sees[seen];
    }
    return KITH_OK;
}

kith_status schema_load(compilation *unit, const char *path, bool module)
{
    schema_file *file;
    return load_file(unit, path, module, NULL, &file);
}
