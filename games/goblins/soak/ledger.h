// A bot's own account of its inventory, which each arrival in a zone is checked against. It trusts
// no server: it knows only what the client was shown.
#ifndef GOBLINS_LEDGER_H
#define GOBLINS_LEDGER_H

#include "soak/soak.h"

// How many of each of the figures' items.
typedef struct holdings {
    int32_t counts[MAX_ITEMS];
} holdings;

// Empty when zeroed.
typedef struct ledger {
    holdings *seen; // each inventory since the last arrival, the latest last
    int count;
    bool departed; // by a portal, so that the latest was stored
} ledger;

holdings count_holdings(const Figures *figures, StackList inventory);
void note_holdings(ledger *account, const holdings *now);

// After a portal the inventory must be the latest that was seen. After a crash it may be an earlier
// one from the same stay, which is a rollback. Anything else is lost or duplicated.
void check_arrival(ledger *account, const holdings *now, item_tally *tally);

// For a bot that never got its character back.
void write_off(const ledger *account, item_tally *tally);

#endif
