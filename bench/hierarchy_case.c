// Trees of four levels, in which 1% of the nodes move.
#include "cases.h"

#include <stdlib.h>
#include <string.h>

enum { LEVELS = 4, BRANCHES = 4 };

// Adds a tree depth first, as far as there is room, and returns the new count.
static int grow(uint64_t *seed, tree_node *nodes, int count, int room, int parent, int level)
{
    int self = count++;
    kith_vec3 axis = random_vector(seed, 1);
    nodes[self] =
        (tree_node){parent, random_vector(seed, 10), kith_quat_from_axis_angle(axis, axis.x)};
    for (int i = 0; level + 1 < LEVELS && i < BRANCHES && count < room; i++)
        count = grow(seed, nodes, count, room, self, level + 1);
    return count;
}

static void require_same_matrices(void *const *forests, int size)
{
    for (int node = 0; node < size; node++) {
        kith_mat4 expected = sides[FLOOR]->world_matrix(forests[FLOOR], node);
        FOR_EACH_SIDE (side) {
            kith_mat4 matrix = sides[side]->world_matrix(forests[side], node);
            require(memcmp(&matrix, &expected, sizeof matrix) == 0,
                    "the sides' hierarchies differ");
        }
    }
}

figures measure_hierarchy(workload load)
{
    uint64_t seed = 1;
    int moves = load.size / 100;
    tree_node *nodes = allocate(load.size, sizeof *nodes);
    int *moved = allocate(moves, sizeof *moved);
    kith_vec3 *positions = allocate(moves, sizeof *positions);
    for (int count = 0; count < load.size;) count = grow(&seed, nodes, count, load.size, -1, 0);
    void *forests[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side) forests[side] = sides[side]->create_forest(nodes, load.size);

    // Rounds differ in how many descendants move, so all of them count, not the best.
    figures result = {{0}};
    int rounds = 10 * load.rounds;
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < moves; i++) {
            moved[i] = random_below(&seed, load.size);
            positions[i] = random_vector(&seed, 10);
        }
        FOR_EACH_SIDE (side) {
            double started = seconds_now();
            sides[side]->move_nodes(forests[side], moved, positions, moves);
            result.of[side] += (seconds_now() - started) * 1e9 / load.size / rounds;
        }
    }
    require_same_matrices(forests, load.size);
    FOR_EACH_SIDE (side) sides[side]->destroy_forest(forests[side]);
    free(nodes);
    free(moved);
    free(positions);
    return result;
}
