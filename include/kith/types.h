// The types that state is made of, and the tables that describe them. `kith gen` writes such tables
// from a schema; a game or a binding may also write them by hand. Kith points at tables and never
// copies them, so they must outlive whatever uses them.
#ifndef KITH_TYPES_H
#define KITH_TYPES_H

#include <kith/maths.h>
#include <kith/value.h>

KITH_BEGIN_C

// A simulation; see <kith/sim.h>.
typedef struct kith_sim kith_sim;

// An opaque handle. It is safe to keep: once its entity is gone the handle is stale, and never
// refers to another. Compare handles for equality only; their bits differ from run to run.
typedef uint64_t kith_entity;

// The handle that stands for no entity.
#define KITH_NONE 0U

// Each kind, with the C type that holds it.
typedef enum kith_kind {
    KITH_KIND_BOOL,   // bool
    KITH_KIND_I32,    // int32_t
    KITH_KIND_I64,    // int64_t
    KITH_KIND_F32,    // float
    KITH_KIND_F64,    // double
    KITH_KIND_STR,    // const char *, in UTF-8; null is taken as ""
    KITH_KIND_VEC2,   // kith_vec2
    KITH_KIND_VEC3,   // kith_vec3
    KITH_KIND_QUAT,   // kith_quat
    KITH_KIND_ENTITY, // kith_entity
    KITH_KIND_ENUM,   // int32_t, an index into the type's choices
    KITH_KIND_RECORD, // a struct
    KITH_KIND_LIST,   // a struct shaped as kith_list
    KITH_KIND_ANY,    // kith_value
} kith_kind;

// The C form of a list of any type.
typedef struct kith_list {
    const void *items;
    int count;
} kith_list;

// The C form of a list of strings.
typedef struct kith_str_list {
    const char *const *items;
    int count;
} kith_str_list;

typedef struct kith_type kith_type;

// How kith::net sends a field. Zeroed, the field never leaves the server.
typedef struct kith_replication {
    bool replicated;
    bool owner;       // to the player that owns the entity, and no other
    bool once;        // with the entity's spawn data alone
    bool predicted;   // the owner's client predicts it
    bool smooth;      // other clients interpolate it
    bool angle;       // in radians, so it is interpolated the short way round
    double precision; // the step that real numbers are rounded to; zero sends every bit
} kith_replication;

// A field of a behavior, a member of a record or an event, or a parameter of an operation.
typedef struct kith_field {
    const char *name;
    const kith_type *type;
    // The default, in the type's C form. A behavior's field must have one. A member without one
    // starts as zero, empty, none or the identity.
    const void *initial;
    size_t offset; // of a member within its struct
    kith_replication replication;
} kith_field;

struct kith_type {
    kith_kind kind;
    const char *name; // a list needs none
    size_t size;      // of the C type
    const kith_type *element;
    const kith_field *members;
    int member_count;
    const char *const *choices;
    int choice_count;
};

extern const kith_type kith_type_bool, kith_type_i32, kith_type_i64, kith_type_f32, kith_type_f64,
    kith_type_str, kith_type_vec2, kith_type_vec3, kith_type_quat, kith_type_entity, kith_type_any,
    kith_type_str_list;

KITH_END_C

#endif
