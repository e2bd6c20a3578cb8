// Plays a script of calls over and over, refusing each allocation of each call in turn. A call must
// either fail, say that memory ran out, and keep its promise; or else succeed. Either way the
// script must go on exactly as it does when nothing is refused, and free all of its memory.
#ifndef TESTS_MEMORY_TRIAL_H
#define TESTS_MEMORY_TRIAL_H

#include "core/rig.h"
#include "refusal.h"

#include "core/base/report.h"

// What holds after a failure.
typedef enum promise {
    ALL_OR_NOTHING, // the state is as it was, and the call can be made again
    RESUMES,        // the call can be made again, and finishes its work
    ROLLS_BACK,     // the state is sound, and the call can be made again after a rollback
    STAYS_SOUND,    // the state is sound, and the script ends there
} promise;

typedef struct act {
    const char *name;
    kith_status (*run)(kith_sim *sim);
    promise promise;
} act;

#define ACT(function, promise)                                                                     \
    {                                                                                              \
#function, function, promise                                                               \
    }

typedef struct script {
    kith_sim *(*open)(kith_sim_def def); // makes a rig
    void (*close)(void);                 // frees what the acts have made; may be null
    const act *acts;
    int count;
} script;

void try_script(script whole);

// For what an act has learnt that is not state. It too must be as in the undisturbed run.
void observe(const void *bytes, size_t size);

// The status of a call that gives null or none when it fails.
static inline kith_status status_of(const kith_sim *sim, bool succeeded)
{
    return succeeded ? KITH_OK : kith_last_error(sim)->code;
}

// For calls that take a report. It passes their problems to the rig.
static inline kith_report rig_report(const kith_sim *sim)
{
    return (kith_report){.on_problem = record_problem, .user = rig_of(sim)};
}

#endif
