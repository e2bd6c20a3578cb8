#include "server/characters.h"

#include "common/protocol.h"
#include "common/records.h"

#include <pthread.h>
#include <sqlite3.h>

typedef struct staged_row {
    kith_key_text key;
    char name[LONGEST_NAME + 1];
    char *state;
} staged_row;

typedef struct batch {
    staged_row *rows;
    int count;
} batch;

struct character_store {
    sqlite3 *database;
    sqlite3_stmt *select, *replace;
    char *path;
    batch staged;

    // While there is a writer, it alone uses the database and these.
    pthread_t writer;
    bool has_writer;
    batch writing; // rows stay here if they could not be written
    kith_error failure;
};

static bool failed(const character_store *store, kith_error *error)
{
    bool busy = sqlite3_errcode(store->database) == SQLITE_BUSY;
    fail_at(error, NULL, "%s: %s", store->path,
            busy ? "another server is using it" : sqlite3_errmsg(store->database));
    if (busy) error->code = KITH_ERROR_DUPLICATE;
    return false;
}

static bool execute(const character_store *store, const char *statements, kith_error *error)
{
    return sqlite3_exec(store->database, statements, NULL, NULL, NULL) == SQLITE_OK ||
           failed(store, error);
}

static bool prepare(const character_store *store, const char *text, sqlite3_stmt **statement,
                    kith_error *error)
{
    return sqlite3_prepare_v2(store->database, text, -1, statement, NULL) == SQLITE_OK ||
           failed(store, error);
}

static bool check_version(const character_store *store, kith_error *error)
{
    sqlite3_stmt *query;
    if (!prepare(store, "PRAGMA user_version", &query, error)) return false;
    bool read = sqlite3_step(query) == SQLITE_ROW || failed(store, error);
    int version = read ? sqlite3_column_int(query, 0) : 0;
    sqlite3_finalize(query);
    return read && (version <= 2 ||
                    fail_at(error, NULL, "%s has format %d, and this program reads only 1 and 2",
                            store->path, version));
}

character_store *open_characters(const char *path, kith_error *error)
{
    // With a write-ahead log, a commit survives a killed process without waiting for the disk.
    static const char set_up[] =
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;"
        "CREATE TABLE IF NOT EXISTS characters"
        " (key TEXT PRIMARY KEY, name TEXT NOT NULL, state TEXT NOT NULL);"
        "PRAGMA user_version = 2; COMMIT";
    character_store *store = allocate(1, sizeof *store);
    store->path = need(strdup(path));
    if ((sqlite3_open(path, &store->database) == SQLITE_OK || failed(store, error)) &&
        execute(store, "PRAGMA locking_mode = EXCLUSIVE", error) && check_version(store, error) &&
        execute(store, set_up, error) &&
        prepare(store, "SELECT state FROM characters WHERE key = ?", &store->select, error) &&
        prepare(store,
                "INSERT INTO characters VALUES (?1, ?2, ?3)"
                " ON CONFLICT (key) DO UPDATE SET name = ?2, state = ?3",
                &store->replace, error))
        return store;
    close_characters(store);
    return NULL;
}

static void clear_batch(batch *all)
{
    while (all->count) free(all->rows[--all->count].state);
    free(all->rows);
    all->rows = NULL;
}

static staged_row *find_row(const batch *all, const char *key)
{
    for (int i = 0; i < all->count; i++)
        if (same(all->rows[i].key.text, key)) return &all->rows[i];
    return NULL;
}

// Takes the row's state, in place of any for the same key.
static void put_row(batch *all, staged_row row)
{
    staged_row *place = find_row(all, row.key.text);
    if (place) {
        free(place->state);
    } else {
        all->rows = need(realloc(all->rows, sizeof *all->rows * (size_t)++all->count));
        place = &all->rows[all->count - 1];
    }
    *place = row;
}

static void await_writer(character_store *store)
{
    if (store->has_writer) pthread_join(store->writer, NULL);
    store->has_writer = false;
}

void close_characters(character_store *store)
{
    if (!store) return;
    await_writer(store);
    sqlite3_finalize(store->select);
    sqlite3_finalize(store->replace);
    sqlite3_close(store->database);
    clear_batch(&store->staged);
    clear_batch(&store->writing);
    free(store->path);
    free(store);
}

bool read_character(kith_arena *arena, const char *source, const char *text, Character *character,
                    kith_error *error)
{
    const record_reader reader = {arena, source, "character", -1e9, 1e9, error};
    kith_value document;
    return parse_text(arena, "character.json", text, &document, error) &&
           read_record(&reader, "", &Character_type, &document, character);
}

char *character_text(const char *name, const Character *character)
{
    char *text = json_text(&Character_type, character);
    if (!text)
        fprintf(stderr, "goblins: %s's state is not valid, so the stored one is kept\n", name);
    return text;
}

static bool visit_row(const character_store *store, sqlite3_stmt *row, character_fn *visit,
                      void *user, kith_error *error)
{
    const char *name = (const char *)sqlite3_column_text(row, 0);
    const char *text = (const char *)sqlite3_column_text(row, 1);
    kith_key key;
    if (!name || !text || kith_parse_key(name, &key, NULL) != KITH_OK)
        return fail_at(error, NULL, "%s: a row's key is not 64 hexadecimal digits", store->path);
    kith_arena *scratch = need(kith_arena_create(NULL));
    Character character;
    kith_error cause;
    bool good = read_character(scratch, store->path, text, &character, &cause)
                    ? visit(user, key, &character, text, error)
                    : fail_at(error, NULL, "%s: key %s: %s", store->path, name, cause.message);
    kith_arena_destroy(scratch);
    return good;
}

bool each_character(character_store *store, character_fn *visit, void *user, kith_error *error)
{
    sqlite3_stmt *rows;
    if (!prepare(store, "SELECT key, state FROM characters", &rows, error)) return false;
    bool good = true;
    for (int result; good && (result = sqlite3_step(rows)) != SQLITE_DONE;)
        good = result == SQLITE_ROW ? visit_row(store, rows, visit, user, error)
                                    : failed(store, error);
    sqlite3_finalize(rows);
    return good;
}

bool load_character(character_store *store, kith_key key, kith_arena *arena, Character *character,
                    bool *found, kith_error *error)
{
    kith_key_text name = kith_format_key(key);
    await_writer(store);
    const staged_row *staged = find_row(&store->staged, name.text);
    if (!staged) staged = find_row(&store->writing, name.text);
    const char *state = staged ? staged->state : NULL;
    bool good = true;
    if (!state) {
        sqlite3_bind_text(store->select, 1, name.text, -1, SQLITE_STATIC);
        int result = sqlite3_step(store->select);
        if (result == SQLITE_ROW) state = (const char *)sqlite3_column_text(store->select, 0);
        good = state || result == SQLITE_DONE || failed(store, error);
    }
    *found = state != NULL;
    if (state) good = read_character(arena, store->path, state, character, error);
    sqlite3_reset(store->select);
    sqlite3_clear_bindings(store->select);
    return good;
}

void stage_character(character_store *store, kith_key key, const char *name,
                     const Character *character)
{
    staged_row row = {.key = kith_format_key(key), .state = character_text(name, character)};
    snprintf(row.name, sizeof row.name, "%s", name);
    if (row.state) put_row(&store->staged, row);
}

static void *write_batch(void *user)
{
    character_store *store = user;
    kith_error *error = &store->failure;
    bool good = execute(store, "BEGIN", error);
    for (int i = 0; good && i < store->writing.count; i++) {
        const staged_row *row = &store->writing.rows[i];
        sqlite3_bind_text(store->replace, 1, row->key.text, -1, SQLITE_STATIC);
        sqlite3_bind_text(store->replace, 2, row->name, -1, SQLITE_STATIC);
        sqlite3_bind_text(store->replace, 3, row->state, -1, SQLITE_STATIC);
        good = sqlite3_step(store->replace) == SQLITE_DONE || failed(store, error);
        sqlite3_reset(store->replace);
    }
    if (good && execute(store, "COMMIT", error))
        clear_batch(&store->writing);
    else
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return NULL;
}

static bool was_written(character_store *store, kith_error *error)
{
    await_writer(store);
    if (store->writing.count) *error = store->failure;
    return !store->writing.count;
}

bool begin_commit(character_store *store, kith_error *error)
{
    bool good = was_written(store, error);
    for (int i = 0; i < store->staged.count; i++) put_row(&store->writing, store->staged.rows[i]);
    store->staged.count = 0;
    if (!store->writing.count) return good;
    store->has_writer = pthread_create(&store->writer, NULL, write_batch, store) == 0;
    if (!store->has_writer) write_batch(store);
    return good;
}

bool commit_characters(character_store *store, kith_error *error)
{
    begin_commit(store, error);
    return was_written(store, error);
}
