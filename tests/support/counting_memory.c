#include "support/test.h"

#include <pthread.h>
#include <stdlib.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

// Loader threads share an allocator with their simulation.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *resize_counted(counting_memory *memory, void *block, size_t size)
{
    block_header *header = block ? (block_header *)block - 1 : NULL;
    size_t old_size = header ? header->size : 0;
    if (size == 0) {
        memory->live_blocks -= header != NULL;
        memory->live_bytes -= old_size;
        free(header);
        return NULL;
    }
    if (++memory->allocations == memory->refuse) return NULL;
    header = realloc(header, sizeof *header + size);
    if (!header) return NULL;
    memory->live_blocks += block == NULL;
    memory->live_bytes += size - old_size;
    header->size = size;
    return header + 1;
}

static void *resize(void *memory, void *block, size_t size)
{
    pthread_mutex_lock(&lock);
    void *result = resize_counted(memory, block, size);
    pthread_mutex_unlock(&lock);
    return result;
}

kith_allocator counting_allocator(counting_memory *memory)
{
    return (kith_allocator){resize, memory};
}
