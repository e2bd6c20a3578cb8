// Resident memory, with each side in a process of its own.
#include "cases.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Anonymous pages only, so that code being paged in does not count; and not those that malloc holds
// for reuse.
static double resident_bytes(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/statm", "r");
    char text[256];
    require(file && fgets(text, sizeof text, file), "cannot read /proc/self/statm");
    fclose(file);
    char *rest = text;
    (void)strtol(rest, &rest, 10);
    long resident = strtol(rest, &rest, 10);
    long from_files = strtol(rest, &rest, 10);
    return (double)(resident - from_files) * (double)sysconf(_SC_PAGESIZE);
}

static double bytes_per_entity(const contender *side, int size)
{
    // Huge pages would round every array up to 2 MB.
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    uint64_t seed = 1;
    creature *creatures = allocate(size, sizeof *creatures);
    uint64_t *handles = allocate(size, sizeof *handles);
    make_creatures(&seed, creatures, size);
    void *world = side->create(STEP_ORDERED);

    double before = resident_bytes();
    side->spawn(world, creatures, size, handles);
    side->step(world);
    double grown = resident_bytes() - before;
    side->destroy(world);
    free(creatures);
    free(handles);
    return grown / size;
}

figures measure_memory(workload load)
{
    figures result = {{0}};
    FOR_EACH_SIDE (side) {
        int ends[2];
        double *figure = &result.of[side];
        require(pipe(ends) == 0, "cannot make a pipe");
        pid_t child = fork();
        require(child >= 0, "cannot start a process");
        if (child == 0) {
            *figure = bytes_per_entity(sides[side], load.size);
            _exit(write(ends[1], figure, sizeof *figure) != sizeof *figure);
        }
        close(ends[1]);
        require(read(ends[0], figure, sizeof *figure) == sizeof *figure, "the memory case failed");
        close(ends[0]);
        waitpid(child, NULL, 0);
    }
    return result;
}
