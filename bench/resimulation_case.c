// How many moving entities can be rolled back and stepped again inside one frame.
#include "cases.h"

#include <stdio.h>
#include <stdlib.h>

// Fills `checksum`, which may be null.
static double time_frame(const contender *side, stepping_style style, int size, uint64_t *checksum)
{
    uint64_t seed = 1;
    creature *creatures = allocate(size, sizeof *creatures);
    uint64_t *handles = allocate(size, sizeof *handles);
    make_creatures(&seed, creatures, size);
    void *world = side->create(style);
    side->spawn(world, creatures, size, handles);
    side->step(world);
    side->checkpoint(world);
    double seconds = best_time(side->resimulate, world, 9);
    if (checksum) *checksum = side->checksum(world);
    side->destroy(world);
    free(creatures);
    free(handles);
    return seconds;
}

// To within 1%, in whichever style of stepping suits the side better.
static int most_in_a_frame(const contender *side)
{
    int best = 1000;
    for (int batch = 1; batch >= 0; batch--) {
        int too_many = 1000000;
        while (too_many > best + best / 100) {
            int size = (best + too_many) / 2 < 2 * best ? (best + too_many) / 2 : 2 * best;
            *(time_frame(side, batch ? STEP_BATCH : STEP_ORDERED, size, NULL) <= 1.0 / 60
                  ? &best
                  : &too_many) = size;
        }
    }
    return best;
}

void report_resimulation(void)
{
    int kith = most_in_a_frame(sides[KITH]);
    printf("rolled back and stepped 8 times, with checkpoints, in 1/60 s: Kith %d entities", kith);
    if (sides[ENTT]) {
        uint64_t sums[2];
        for (int side = KITH; side <= ENTT; side++)
            time_frame(sides[side], STEP_BATCH, 1000, &sums[side]);
        require(sums[KITH] == sums[ENTT], "the sides' states differ after stepping again");
        int entt = most_in_a_frame(sides[ENTT]);
        printf(", EnTT %d; %.2f times", entt, (double)kith / entt);
    }
    putchar('\n');
}
