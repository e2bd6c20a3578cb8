// Tokens into declarations. Only the first syntax error is reported: what follows it is guesswork.
#include "schema/parse/lexer.h"

// By kind, and then the one that makes a global.
static const char *const declaration_keywords[] = {"enum",   "record", "event",  "behavior",
                                                   "entity", "query",  "global", NULL};

const char *keyword_of(const declaration *item)
{
    return item->global ? "global" : declaration_keywords[item->kind];
}

static kith_status refuse_word(const token_reader *reader, const char *what,
                               const char *const *words)
{
    kith_suggestion suggestion = {.written = reader->next->text};
    for (; *words; words++) kith_suggest(&suggestion, *words);
    if (reader->next->kind != TOKEN_WORD || !suggestion.best) return refuse_token(reader, what);
    return SCHEMA_FAIL(reader->unit, KITH_ERROR_SYNTAX, reader->next, "unknown word \"%s\"%s",
                       suggestion.written, kith_suggestion_text(&suggestion));
}

// For a habit from another language, where the next token is `mark`.
static kith_status refuse_habit(const token_reader *reader, const char *mark, const char *advice)
{
    if (!token_is(reader->next, mark)) return KITH_OK;
    return SCHEMA_FAIL(reader->unit, KITH_ERROR_SYNTAX, reader->next, "unexpected \"%s\"; %s", mark,
                       advice);
}

static kith_status check_room(const token_reader *reader, int count)
{
    if (count < SCHEMA_MAX_ITEMS) return KITH_OK;
    return SCHEMA_FAIL(reader->unit, KITH_ERROR_LIMIT, reader->next,
                       "more than the limit of %d items in one declaration", SCHEMA_MAX_ITEMS);
}

static kith_status read_references(token_reader *reader, const char *what, schema_names *names)
{
    do {
        KITH_TRY(check_room(reader, names->count));
        KITH_TRY(expect_reference(reader, what, SCHEMA_APPEND(reader->unit, names)));
    } while (accept_token(reader, ","));
    return KITH_OK;
}

static kith_status read_type(token_reader *reader, type_syntax *type)
{
    while (accept_token(reader, "[")) type->list_depth++;
    KITH_TRY(expect_reference(reader, "a type", &type->name));
    for (int i = 0; i < type->list_depth; i++) KITH_TRY(expect_token(reader, "]"));
    return refuse_habit(reader, "[", "a list's type is written as [i32], and has no fixed length");
}

static kith_status read_replication_mark(token_reader *reader, kith_replication *marks)
{
    static const char *const words[] = {"owner", "once",      "predicted", "smooth",
                                        "angle", "precision", NULL};
    bool *flags[] = {&marks->owner, &marks->once, &marks->predicted, &marks->smooth, &marks->angle};
    for (int i = 0; i < KITH_COUNT_OF(flags); i++) {
        if (!accept_token(reader, words[i])) continue;
        *flags[i] = true;
        return KITH_OK;
    }
    if (!accept_token(reader, "precision"))
        return refuse_word(reader, "owner, once, predicted, smooth, angle or precision", words);
    kith_value precision;
    KITH_TRY(expect_token(reader, ":"));
    token_reader at_value = *reader;
    KITH_TRY(read_literal(reader, &precision));
    marks->precision = kith_value_number(&precision, 0);
    return marks->precision > 0 ? KITH_OK : refuse_token(&at_value, "a number above zero");
}

static kith_status read_replication(token_reader *reader, kith_replication *marks)
{
    if (reader->next->starts_line || !accept_token(reader, "replicated")) return KITH_OK;
    marks->replicated = true;
    if (!accept_token(reader, "(")) return KITH_OK;
    do KITH_TRY(read_replication_mark(reader, marks));
    while (accept_token(reader, ","));
    return expect_token(reader, ")");
}

static kith_status read_parameter(token_reader *reader, const char *what, field_list *fields)
{
    KITH_TRY(check_room(reader, fields->count));
    field_syntax *field = SCHEMA_APPEND(reader->unit, fields);
    field->comment = reader->next->comment;
    KITH_TRY(expect_name(reader, what, &field->name));
    KITH_TRY(expect_token(reader, ":"));
    return read_type(reader, &field->type);
}

static kith_status read_field(token_reader *reader, declaration *owner)
{
    KITH_TRY(read_parameter(reader, "a field's name or \"}\"", &owner->fields));
    field_syntax *field = &owner->fields.items[owner->fields.count - 1];
    field->has_default = accept_token(reader, "=");
    if (field->has_default) KITH_TRY(read_literal(reader, &field->initial));
    return read_replication(reader, &field->replication);
}

static kith_status read_operation(token_reader *reader, declaration *owner)
{
    KITH_TRY(check_room(reader, owner->operations.count));
    operation_syntax *operation = SCHEMA_APPEND(reader->unit, &owner->operations);
    operation->comment = reader->next->comment;
    operation->needed = token_is(reader->next++, "needs");
    KITH_TRY(expect_name(reader, "an operation's name", &operation->name));
    KITH_TRY(expect_token(reader, "("));
    if (!token_is(reader->next, ")")) {
        do KITH_TRY(read_parameter(reader, "a parameter's name", &operation->parameters));
        while (accept_token(reader, ","));
    }
    KITH_TRY(expect_token(reader, ")"));
    KITH_TRY(refuse_habit(reader, ":", "a result's type comes after \"->\""));
    return accept_token(reader, "->") ? read_type(reader, &operation->result) : KITH_OK;
}

static kith_status read_setting(token_reader *reader, declaration *owner)
{
    const token *key = reader->next;
    kith_value earlier = kith_value_map(owner->settings.items, owner->settings.count);
    KITH_TRY(check_room(reader, earlier.count));
    if (kith_value_find(&earlier, key->text))
        return SCHEMA_FAIL(reader->unit, KITH_ERROR_DUPLICATE, key, "%s sets \"%s\" twice",
                           owner->name.text, key->text);
    kith_member *setting = SCHEMA_APPEND(reader->unit, &owner->settings);
    *setting = (kith_member){.key = key->text, .origin = &key->origin};
    reader->next += 2;
    return read_literal(reader, &setting->value);
}

static kith_status read_handled(token_reader *reader, declaration *owner)
{
    do {
        KITH_TRY(read_references(reader, "a hook or an event", &owner->handled));
        KITH_TRY(refuse_habit(reader, "(", "\"on\" takes a name alone, as in \"on update\""));
        const token *next = reader->next;
        if (!kith_streq(owner->handled.items[owner->handled.count - 1].text, "update") ||
            !token_is(next, "local") || token_is(next + 1, ":"))
            return KITH_OK;
        KITH_TRY(expect_name(reader, "local", &owner->local));
    } while (accept_token(reader, ","));
    return KITH_OK;
}

// No word is reserved: a colon after it makes any word a field's name.
static kith_status read_behavior_member(token_reader *reader, declaration *owner)
{
    static const char *const words[] = {"op",       "needs",   "on",   "emits", "excludes",
                                        "computed", "private", "uses", NULL};
    static const char expected[] = "\"name: type = default\", op, needs, uses, on, emits, "
                                   "excludes, computed, private or \"}\"";
    const token *first = reader->next;
    if (first->kind != TOKEN_WORD) return refuse_token(reader, expected);
    if (token_is(first + 1, ":")) return read_field(reader, owner);
    if (token_is(first + 1, "=") && owner->kind == DECLARES_ENTITY)
        return read_setting(reader, owner);
    if (token_is(first, "op") || token_is(first, "needs")) return read_operation(reader, owner);
    if (accept_token(reader, "on")) return read_handled(reader, owner);
    if (accept_token(reader, "emits")) return read_references(reader, "an event", &owner->emitted);
    if (accept_token(reader, "uses"))
        return read_references(reader, "a behavior or a global", &owner->used);
    if (accept_token(reader, "excludes"))
        return read_references(reader, "a behavior", &owner->excluded);
    if (accept_token(reader, "computed"))
        return read_references(reader, "a field", &owner->computed);
    if (!accept_token(reader, "private")) return refuse_word(reader, expected, words);
    owner->has_private = true;
    return KITH_OK;
}

static kith_status read_choice(token_reader *reader, declaration *owner)
{
    KITH_TRY(check_room(reader, owner->choices.count));
    return expect_name(reader, "a choice or \"}\"", SCHEMA_APPEND(reader->unit, &owner->choices));
}

static kith_status read_body(token_reader *reader, declaration *owner,
                             kith_status (*read_member)(token_reader *, declaration *))
{
    if (reader->next->starts_line && !token_is(reader->next, "{"))
        return SCHEMA_FAIL(reader->unit, KITH_ERROR_SYNTAX, &owner->name,
                           "expected \"{\" after %s; write \"{}\" if it has no members",
                           owner->name.text);
    KITH_TRY(expect_token(reader, "{"));
    while (!accept_token(reader, "}")) {
        KITH_TRY(read_member(reader, owner));
        if (!accept_token(reader, ";") && !accept_token(reader, ",") &&
            !reader->next->starts_line && !token_is(reader->next, "}"))
            return refuse_token(reader, "\";\", \"}\" or a new line");
    }
    return KITH_OK;
}

static kith_status read_entity(token_reader *reader, declaration *entity)
{
    entity->node = accept_token(reader, ":");
    if (entity->node) KITH_TRY(expect_token(reader, "node"));
    if (accept_token(reader, "="))
        KITH_TRY(read_references(reader, "a behavior", &entity->behaviors));
    return token_is(reader->next, "{") ? read_body(reader, entity, read_behavior_member) : KITH_OK;
}

static kith_status read_query_member(token_reader *reader, declaration *query)
{
    static const char *const words[] = {"reads", "writes", NULL};
    if (reader->next->kind == TOKEN_WORD && token_is(reader->next + 1, "="))
        return read_setting(reader, query);
    if (accept_token(reader, "reads")) return read_references(reader, "a field", &query->reads);
    if (accept_token(reader, "writes")) return read_references(reader, "a field", &query->writes);
    return refuse_word(reader, "reads, writes, \"tags = [...]\" or \"}\"", words);
}

static kith_status read_query(token_reader *reader, declaration *query)
{
    if (accept_token(reader, "="))
        KITH_TRY(read_references(reader, "a behavior or an entity", &query->behaviors));
    if (accept_token(reader, "without"))
        KITH_TRY(read_references(reader, "a behavior", &query->excluded));
    return token_is(reader->next, "{") ? read_body(reader, query, read_query_member) : KITH_OK;
}

static kith_status read_global(token_reader *reader, declaration *global)
{
    KITH_TRY(read_body(reader, global, read_field));
    if (global->fields.count > 0) return KITH_OK;
    return SCHEMA_FAIL(reader->unit, KITH_ERROR_MISSING, &global->name, "global %s needs a field",
                       global->name.text);
}

static kith_status read_declaration(token_reader *reader, schema_file *file, declaration_kind kind)
{
    compilation *unit = reader->unit;
    if (++unit->declaration_count > SCHEMA_MAX_DECLARATIONS)
        return SCHEMA_FAIL(unit, KITH_ERROR_LIMIT, reader->next,
                           "more than the limit of %d declarations", SCHEMA_MAX_DECLARATIONS);
    declaration *item = SCHEMA_NEW(unit, declaration, 1);
    *SCHEMA_APPEND(unit, &file->declarations) = item;
    *item = (declaration){.kind = kind, .file = file, .global = token_is(reader->next, "global")};
    item->comment = reader->next++->comment;
    KITH_TRY(expect_name(reader, "a name", &item->name));
    item->c_name = schema_format(unit, "%s%s", file->module ? "kith_" : "", item->name.text);

    if (item->global) return read_global(reader, item);
    if (kind == DECLARES_QUERY) return read_query(reader, item);
    if (kind == DECLARES_ENUM) return read_body(reader, item, read_choice);
    if (kind == DECLARES_ENTITY) return read_entity(reader, item);
    if (kind != DECLARES_BEHAVIOR) return read_body(reader, item, read_field);
    KITH_TRY(refuse_habit(reader, ":", "a behavior's base comes after \"extends\""));
    if (accept_token(reader, "extends"))
        KITH_TRY(expect_reference(reader, "a behavior", &item->base));
    return read_body(reader, item, read_behavior_member);
}

static kith_status read_import(token_reader *reader, schema_file *file)
{
    const token *name = reader->next;
    bool module = name->kind == TOKEN_WORD && kith_starts_with(name->text, "kith.");
    if (!module && name->kind != TOKEN_STRING)
        return refuse_token(reader, "a file's name in quotes, or a module such as kith.physics");
    KITH_TRY(check_room(reader, file->imports.count));
    *SCHEMA_APPEND(reader->unit, &file->imports) =
        (import_syntax){{name->text, name->origin}, module, NULL};
    reader->next++;
    return KITH_OK;
}

static kith_status read_top_level(token_reader *reader, schema_file *file)
{
    if (accept_token(reader, ";")) return KITH_OK;
    if (accept_token(reader, "import")) return read_import(reader, file);
    if (token_is(reader->next, "global")) return read_declaration(reader, file, DECLARES_ENTITY);
    for (int kind = 0; kind <= DECLARES_QUERY; kind++)
        if (token_is(reader->next, declaration_keywords[kind]))
            return read_declaration(reader, file, (declaration_kind)kind);
    return refuse_word(reader, "import, enum, record, event, behavior, entity, global or query",
                       declaration_keywords);
}

kith_status schema_parse(compilation *unit, schema_file *file, const char *text, size_t size)
{
    token_reader reader;
    KITH_TRY(read_tokens(unit, file->path, text, size, &reader));
    while (reader.next->kind != TOKEN_END) KITH_TRY(read_top_level(&reader, file));
    return KITH_OK;
}
