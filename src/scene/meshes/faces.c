#include "scene/meshes/faces.h"

#include <math.h>

enum { FRONT = 0, TOP = 4 };

static const kith_face sides[] = {
    {{1, 0, 0}, {0, -1, 0}}, {{0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}},
    {{0, 0, 1}, {0, -1, 0}}, {{1, 0, 0}, {0, 0, 1}},   {{1, 0, 0}, {0, 0, -1}},
};

// A point of a box's face, from 0 to 1 across it and down it. A zero in `size` flattens the box,
// and so brings the face to the origin.
static void add_point(kith_mesh_builder *builder, kith_face side, kith_vec3 size, kith_vec2 at,
                      kith_vec2 uv)
{
    kith_vec3 normal = kith_vec3_cross(side.down, side.right);
    kith_vec3 offset = kith_vec3_add(kith_vec3_scale(side.right, 2 * at.x - 1),
                                     kith_vec3_scale(side.down, 2 * at.y - 1));
    kith_vec3 point = kith_vec3_scale(kith_vec3_add(normal, offset), 0.5F);
    kith_add_vertex(builder, kith_stretch(point, size), normal, uv);
}

static void add_face(kith_mesh_builder *builder, kith_face side, kith_vec3 size, int rows,
                     int columns)
{
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            kith_vec2 at = {kith_share(column, columns), kith_share(row, rows)};
            add_point(builder, side, size, at, at);
        }
    }
    kith_join_grid(builder, rows, columns);
}

void kith_build_box(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    kith_vec3 size = {config->as.box.width, config->as.box.height, config->as.box.depth};
    for (int i = 0; i < KITH_COUNT_OF(sides); i++) add_face(builder, sides[i], size, 1, 1);
}

void kith_build_ground(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_face(builder, sides[TOP], (kith_vec3){config->as.ground.width, 0, config->as.ground.height},
             config->as.ground.subdivisions_y, config->as.ground.subdivisions_x);
}

void kith_build_plane(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_face(builder, sides[FRONT], (kith_vec3){config->as.plane.width, config->as.plane.height, 0},
             1, 1);
}

void kith_build_tiled_ground(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    kith_vec2 low = config->as.tiled_ground.low, high = config->as.tiled_ground.high;
    kith_grid_size tiles = config->as.tiled_ground.tiles, cells = config->as.tiled_ground.precision;
    for (int tile = 0; tile < tiles.across * tiles.down; tile++) {
        for (int point = 0; point < (cells.across + 1) * (cells.down + 1); point++) {
            int column = point % (cells.across + 1), row = point / (cells.across + 1);
            float x = kith_share(tile % tiles.across * cells.across + column,
                                 tiles.across * cells.across);
            float z = kith_share(tile / tiles.across * cells.down + row, tiles.down * cells.down);
            kith_add_vertex(
                builder, (kith_vec3){low.x * (1 - x) + high.x * x, 0, low.y * (1 - z) + high.y * z},
                (kith_vec3){0, 1, 0},
                (kith_vec2){kith_share(column, cells.across), kith_share(row, cells.down)});
        }
        kith_join_grid(builder, cells.down, cells.across);
    }
}

// One way along a face, measured in tiles. Whole tile 0 begins at `start`.
typedef struct tiling {
    float length, start;
    int first, end;
} tiling;

static tiling lay_tiles(float length, int align)
{
    // Rounding must not leave a sliver of a tile.
    if (length > 0.5F && fabsf(length - roundf(length)) < 1e-4F) length = roundf(length);
    length = fmaxf(length, 1e-6F);
    float spare = length - floorf(length);
    float start = align == KITH_TILES_CENTRED                           ? spare / 2
                  : align == KITH_TILES_LEFT || align == KITH_TILES_TOP ? 0
                                                                        : spare;
    return (tiling){length, start, start > 0 ? -1 : 0, (int)length + (start < spare)};
}

// Where a tile's near or far edge lies: along the face in x, and along the tile in y.
static kith_vec2 tile_edge(tiling along, int tile, int far)
{
    float at = fminf(fmaxf(along.start + (float)(tile + far), 0), along.length);
    return (kith_vec2){at / along.length, at - along.start - (float)tile};
}

static kith_vec2 patterned(int pattern, int column, int row, kith_vec2 uv)
{
    bool by_row = pattern == KITH_FLIP_ROW || pattern == KITH_ROTATE_ROW ||
                  pattern == KITH_FLIP_AND_ROTATE_ROW;
    if (pattern == KITH_NO_FLIP || (by_row ? row : row + column) % 2 == 0) return uv;
    bool flip_u = pattern < KITH_FLIP_AND_ROTATE_TILE;
    bool flip_v = pattern != KITH_FLIP_TILE && pattern != KITH_FLIP_ROW;
    return (kith_vec2){flip_u ? 1 - uv.x : uv.x, flip_v ? 1 - uv.y : uv.y};
}

static void add_tiled_face(kith_mesh_builder *builder, kith_face side,
                           const kith_mesh_config *config)
{
    kith_vec3 size = config->as.tiled.size;
    tiling across = lay_tiles(fabsf(kith_vec3_dot(side.right, size)) / config->as.tiled.tile.x,
                              config->as.tiled.align_across);
    tiling down = lay_tiles(fabsf(kith_vec3_dot(side.down, size)) / config->as.tiled.tile.y,
                            config->as.tiled.align_down);
    for (int row = down.first; row < down.end; row++) {
        for (int column = across.first; column < across.end; column++) {
            for (int corner = 0; corner < 4; corner++) {
                kith_vec2 x = tile_edge(across, column, corner % 2),
                          y = tile_edge(down, row, corner / 2);
                add_point(builder, side, size, (kith_vec2){x.x, y.x},
                          patterned(config->as.tiled.pattern, column, (int)down.length - 1 - row,
                                    (kith_vec2){x.y, y.y}));
            }
            kith_join_grid(builder, 1, 1);
        }
    }
}

void kith_build_tiled_plane(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    add_tiled_face(builder, sides[FRONT], config);
}

void kith_build_tiled_box(kith_mesh_builder *builder, const kith_mesh_config *config)
{
    for (int i = 0; i < KITH_COUNT_OF(sides); i++) add_tiled_face(builder, sides[i], config);
}
