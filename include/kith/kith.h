// All of kith::core. The other libraries have their own headers, and the typed functions of the
// built-in behaviors are in <kith/builtin.kith.h>.
#ifndef KITH_KITH_H
#define KITH_KITH_H

#include <kith/checkpoint.h>
#include <kith/clock.h>
#include <kith/columns.h>
#include <kith/copy.h>
#include <kith/effect.h>
#include <kith/entity.h>
#include <kith/global.h>
#include <kith/input.h>
#include <kith/neighbors.h>
#include <kith/profile.h>
#include <kith/query.h>
#include <kith/random.h>
#include <kith/session.h>
#include <kith/snapshot.h>
#include <kith/system.h>
#include <kith/timer.h>
#include <kith/typed_value.h>

#endif
