// What is solid in a zone. Server and client both use this, so that prediction agrees.
#include "common/zone.h"

void derive_colliders(zone *land, const Figures *figures)
{
    land->colliders = allocate(land->count, sizeof *land->colliders);
    clear_grid(&land->solids, land->size);
    for (int i = 0; i < land->count; i++) {
        const Placement *place = &land->objects[i].place;
        const Solid *solid = find_solid(figures, place->prefab);
        if (!solid || !is_scenery(place->prefab)) continue;
        collider *made = &land->colliders[i];
        *made = (collider){.base = object_position(&land->objects[i]),
                           .sine = kith_sin(place->yaw),
                           .cosine = kith_cos(place->yaw),
                           .half_width = solid->width * place->scale / 2,
                           .half_depth = solid->depth * place->scale / 2,
                           .radius = solid->radius * place->scale,
                           .height = solid->height * place->scale};
        add_to_grid(&land->solids, i, made->base,
                    made->half_width + made->half_depth + made->radius);
    }
}

// How far outside the collider's outline a point is, and which way is out.
static float clearance(const collider *solid, kith_vec3 point, kith_vec3 *outward)
{
    float east = point.x - solid->base.x, south = point.z - solid->base.z;
    float x = east * solid->cosine - south * solid->sine;
    float z = east * solid->sine + south * solid->cosine;
    float past_x = fabsf(x) - solid->half_width, past_z = fabsf(z) - solid->half_depth;
    float distance = fmaxf(past_x, past_z);
    kith_vec2 out = {past_x > past_z ? 1 : 0, past_x > past_z ? 0 : 1};
    if (past_x > 1e-6F && past_z > 1e-6F) {
        distance = sqrtf(past_x * past_x + past_z * past_z);
        out = (kith_vec2){past_x / distance, past_z / distance};
    }
    out = (kith_vec2){copysignf(out.x, x), copysignf(out.y, z)};
    *outward = (kith_vec3){out.x * solid->cosine + out.y * solid->sine, 0,
                           out.y * solid->cosine - out.x * solid->sine};
    return distance - solid->radius;
}

kith_vec3 push_out(const zone *land, kith_vec3 feet, float radius, float height, float step)
{
    grid_walk walk = walk_grid(&land->solids, feet, radius);
    for (int i; next_in_grid(&walk, &i);) {
        const collider *solid = &land->colliders[i];
        if (feet.y + step >= solid->base.y + solid->height || feet.y + height <= solid->base.y)
            continue;
        kith_vec3 outward;
        float gap = clearance(solid, feet, &outward) - radius;
        if (gap < 0) feet = along(feet, outward, -gap);
    }
    float edge = land->size / 2;
    return (kith_vec3){clamp(feet.x, -edge, edge), feet.y, clamp(feet.z, -edge, edge)};
}

float floor_under(const zone *land, kith_vec3 feet, float radius, float step)
{
    float highest = 0;
    grid_walk walk = walk_grid(&land->solids, feet, radius);
    for (int i; next_in_grid(&walk, &i);) {
        const collider *solid = &land->colliders[i];
        float top = solid->base.y + solid->height;
        kith_vec3 outward;
        if (top > highest && feet.y + step >= top && clearance(solid, feet, &outward) < radius)
            highest = top;
    }
    return highest;
}

// Advances by the clearance, which cannot step over anything however thin it is.
static float sweep_collider(const collider *solid, kith_vec3 from, kith_vec3 move, float radius)
{
    float length = kith_vec3_length(move);
    for (float fraction = 0; fraction <= 1;) {
        kith_vec3 point = along(from, move, fraction), outward;
        float above = fmaxf(point.y - solid->base.y - solid->height, solid->base.y - point.y);
        float gap = fmaxf(clearance(solid, point, &outward), above) - radius;
        if (gap < 0.01F) return fraction;
        if (gap > length) break;
        fraction += gap / length;
    }
    return 2;
}

float sweep_zone(const zone *land, kith_vec3 from, kith_vec3 to, float radius)
{
    kith_vec3 move = kith_vec3_subtract(to, from);
    float first = to.y >= 0 ? 2 : from.y > 0 ? from.y / (from.y - to.y) : 0;
    grid_walk walk =
        walk_grid(&land->solids, along(from, move, 0.5F), flat_distance(from, to) / 2 + radius);
    for (int i; next_in_grid(&walk, &i);)
        first = fminf(first, sweep_collider(&land->colliders[i], from, move, radius));
    return first;
}
