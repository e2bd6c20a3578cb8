// A neighbour search over the 2D grid, which is laid on the two axes that the points spread along.
#include <kith/neighbors.h>

#include "core/math/grid.h"
#include "core/sim/plugin.h"

#include <kith/columns.h>

#include <math.h>

typedef struct point {
    float at[3];
    kith_entity entity;
} point;

struct kith_neighbors {
    kith_sim *sim;
    kith_allocator allocator;
    kith_grid grid;
    int axes[2];
    KITH_ARRAY(point) points;
    kith_buffer carried;
    const kith_type *carried_type; // null for none
    kith_status status;            // of the build that is under way
};

kith_neighbors *kith_neighbors_create(kith_sim *sim)
{
    kith_neighbors *index = kith_allocate_zeroed(kith_sim_allocator(sim), sizeof *index);
    if (!index) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return NULL;
    }
    index->sim = sim;
    index->allocator = *kith_sim_allocator(sim);
    index->grid.allocator = index->carried.allocator = &index->allocator;
    return index;
}

void kith_neighbors_destroy(kith_neighbors *index)
{
    if (!index) return;
    kith_allocator allocator = index->allocator;
    kith_grid_free(&index->grid);
    kith_buffer_free(&index->carried);
    kith_free(&allocator, index->points.items);
    kith_free(&allocator, index);
}

static kith_status add_points(kith_neighbors *index, const kith_run *run)
{
    int length = kith_vector_length(run->types[0]->kind);
    if (length != 2 && length != 3)
        return KITH_MISUSE(
            index->sim, "neighbours go by a vec2 or a vec3, but the field of %s is %s",
            kith_entity_name(index->sim, run->entities[0]), kith_type_phrase(run->types[0]).text);
    if (!KITH_RESERVE(&index->allocator, &index->points, index->points.count + run->count))
        return KITH_OUT_OF_MEMORY(kith_sim_report(index->sim));
    const float *at = run->columns[0];
    for (int i = 0; i < run->count; i++, at += length)
        index->points.items[index->points.count++] =
            (point){{at[0], at[1], length == 3 ? at[2] : 0}, run->entities[i]};
    return KITH_OK;
}

static void take_points(void *user, const kith_run *run)
{
    kith_neighbors *index = user;
    if (index->status == KITH_OK) index->status = add_points(index, run);
}

static void take_points_and_carried(void *user, const kith_run *run)
{
    kith_neighbors *index = user;
    const kith_type *type = run->types[1];
    take_points(index, run);
    if (index->status != KITH_OK) return;
    if (type != index->carried_type &&
        ((kith_type_traits(type) & KITH_HOLDS_POINTERS) ||
         (index->carried_type && !kith_type_equal(type, index->carried_type)))) {
        index->status =
            KITH_MISUSE(index->sim, "the field that neighbours carry must have one type, "
                                    "with no strings, lists or any");
        return;
    }
    index->carried_type = type;
    kith_buffer_append(&index->carried, run->columns[1], type->size * (size_t)run->count);
}

// Picks the two axes of widest spread, by mean deviation, which one outlier changes little.
static void choose_axes(kith_neighbors *index)
{
    const point *end = index->points.items + index->points.count;
    double sums[3] = {0}, spreads[3] = {0};
    for (const point *each = index->points.items; each < end; each++)
        for (int axis = 0; axis < 3; axis++) sums[axis] += each->at[axis];
    for (int axis = 0; axis < 3; axis++) sums[axis] /= index->points.count;
    for (const point *each = index->points.items; each < end; each++)
        for (int axis = 0; axis < 3; axis++) spreads[axis] += fabs(each->at[axis] - sums[axis]);
    int flattest = 2;
    for (int axis = 0; axis < 2; axis++)
        if (spreads[axis] < spreads[flattest]) flattest = axis;
    index->axes[0] = flattest == 0 ? 1 : 0;
    index->axes[1] = flattest == 2 ? 1 : 2;
}

static kith_status build(kith_neighbors *index, const kith_query *query, const char *field,
                         float radius, const char *carried)
{
    if (!field || !(radius > 0) || !isfinite(radius))
        return KITH_MISUSE(index->sim,
                           "kith_index_neighbors needs a field, and a radius above zero");
    const kith_query_column columns[] = {{.field = field}, {.field = carried}};
    KITH_TRY(kith_each_run(index->sim, &(kith_column_query){query, columns, carried ? 2 : 1},
                           carried ? take_points_and_carried : take_points, index));
    KITH_TRY(index->status);
    if (index->points.count == 0) return KITH_OK;

    choose_axes(index);
    kith_grid_clear(&index->grid);
    bool built = !index->carried.failed;
    for (int i = 0; built && i < index->points.count; i++) {
        const float *at = index->points.items[i].at;
        kith_vec2 place = {at[index->axes[0]], at[index->axes[1]]};
        built = kith_grid_add(&index->grid, (kith_box2){place, place});
    }
    if (built && kith_grid_build(&index->grid, 2.0 * radius)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(kith_sim_report(index->sim));
}

kith_status kith_index_neighbors(kith_neighbors *index, const kith_query *query, const char *field,
                                 float radius, const char *carried)
{
    index->points.count = 0;
    index->carried_type = NULL;
    index->status = KITH_OK;
    kith_buffer_clear(&index->carried);
    kith_status status = build(index, query, field, radius, carried);
    if (status != KITH_OK) index->points.count = 0;
    kith_fail_step(index->sim, status);
    return status;
}

// Up to this many results are kept sorted without branches. More go in a heap.
enum { FEW = 16 };

// A candidate's key has the bits of its squared distance, which sort as the float does, above its
// index.
typedef struct search {
    const point *points;
    float center[3];
    uint64_t limit; // the keys that count are below this
    int count, capacity;
    uint64_t few[FEW];
    kith_neighbor *found; // until the end, each `entity` is a key
} search;

static uint64_t make_key(float distance_squared, uint32_t item)
{
    uint32_t bits;
    memcpy(&bits, &distance_squared, sizeof bits);
    return (uint64_t)bits << 32 | item;
}

static uint64_t key_of(const search *self, int item)
{
    const float *at = self->points[item].at;
    float x = at[0] - self->center[0], y = at[1] - self->center[1], z = at[2] - self->center[2];
    return make_key(x * x + y * y + z * z, (uint32_t)item);
}

static bool keep_few(void *user, int item)
{
    search *self = user;
    uint64_t key = key_of(self, item);
    for (int i = 0, capacity = self->capacity; i < capacity; i++) {
        uint64_t kept = self->few[i];
        self->few[i] = key < kept ? key : kept;
        key = key < kept ? kept : key;
    }
    return true;
}

// Puts `key` in place of the farthest, which is on top.
static void replace_top(kith_neighbor *heap, int count, uint64_t key)
{
    int position = 0;
    for (int child; (child = 2 * position + 1) < count; position = child) {
        child += child + 1 < count && heap[child].entity < heap[child + 1].entity;
        if (key >= heap[child].entity) break;
        heap[position].entity = heap[child].entity;
    }
    heap[position].entity = key;
}

static bool keep_many(void *user, int item)
{
    search *self = user;
    kith_neighbor *heap = self->found;
    uint64_t key = key_of(self, item);
    if (key >= self->limit) return true;
    if (self->count == self->capacity) {
        if (key < heap->entity) replace_top(heap, self->count, key);
        return true;
    }
    int position = self->count++;
    for (; position > 0 && heap[(position - 1) / 2].entity < key; position = (position - 1) / 2)
        heap[position].entity = heap[(position - 1) / 2].entity;
    heap[position].entity = key;
    return true;
}

// Leaves the keys of the nearest in `found`, in order.
static void find_keys(const kith_grid *grid, kith_box2 box, search *self)
{
    kith_neighbor *found = self->found;
    if (self->capacity <= FEW) {
        for (int i = 0; i < self->capacity; i++) self->few[i] = self->limit;
        kith_grid_query(grid, box, keep_few, self);
        for (int i = 0; i < self->capacity; i++) {
            found[i].entity = self->few[i];
            self->count += self->few[i] < self->limit;
        }
        return;
    }
    kith_grid_query(grid, box, keep_many, self);
    for (int last = self->count; last-- > 1;) {
        uint64_t farthest = found->entity;
        replace_top(found, last, found[last].entity);
        found[last].entity = farthest;
    }
}

int kith_find_neighbors(const kith_neighbors *index, kith_vec3 center, float radius,
                        kith_neighbor *found, int capacity)
{
    if (index->points.count == 0 || capacity <= 0 || !(radius >= 0)) return 0;
    search self = {index->points.items,
                   {center.x, center.y, center.z},
                   make_key(radius * radius, UINT32_MAX),
                   .capacity = capacity,
                   .found = found};
    float u = self.center[index->axes[0]], v = self.center[index->axes[1]];
    // A slightly wider box, so that rounding loses no point within the radius.
    float half = radius * 1.0001F + (fabsf(u) + fabsf(v)) * 1e-6F;
    find_keys(&index->grid, (kith_box2){{u - half, v - half}, {u + half, v + half}}, &self);

    size_t size = index->carried_type ? index->carried_type->size : 0;
    for (kith_neighbor *each = found; each < found + self.count; each++) {
        uint32_t item = (uint32_t)each->entity, bits = (uint32_t)(each->entity >> 32);
        const point *source = &self.points[item];
        *each = (kith_neighbor){source->entity,
                                {source->at[0], source->at[1], source->at[2]},
                                .carried = size ? index->carried.data + size * item : NULL};
        memcpy(&each->distance_squared, &bits, sizeof bits);
    }
    return self.count;
}

int kith_find_neighbors_2d(const kith_neighbors *index, kith_vec2 center, float radius,
                           kith_neighbor *found, int capacity)
{
    return kith_find_neighbors(index, (kith_vec3){center.x, center.y, 0}, radius, found, capacity);
}
