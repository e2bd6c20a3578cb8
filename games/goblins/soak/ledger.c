#include "soak/ledger.h"

holdings count_holdings(const Figures *figures, StackList inventory)
{
    holdings held = {0};
    for (int i = 0; i < inventory.count; i++) {
        const Item *item = find_item(figures, inventory.items[i].item);
        if (item) held.counts[item - figures->items.items] += inventory.items[i].count;
    }
    return held;
}

static bool same_holdings(const holdings *a, const holdings *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

void note_holdings(ledger *account, const holdings *now)
{
    if (account->count && same_holdings(&account->seen[account->count - 1], now)) return;
    account->seen = need(realloc(account->seen, sizeof *now * (size_t)(account->count + 1)));
    account->seen[account->count++] = *now;
}

// How many items `a` has that `b` lacks.
static int64_t surplus(const holdings *a, const holdings *b)
{
    int64_t sum = 0;
    for (int i = 0; i < MAX_ITEMS; i++)
        if (a->counts[i] > b->counts[i]) sum += a->counts[i] - b->counts[i];
    return sum;
}

void check_arrival(ledger *account, const holdings *now, item_tally *tally)
{
    bool earlier = false;
    for (int i = 0; !account->departed && i < account->count; i++)
        earlier |= same_holdings(&account->seen[i], now);
    if (account->count) {
        const holdings *latest = &account->seen[account->count - 1];
        *(earlier ? &tally->rolled_back : &tally->lost) += surplus(latest, now);
        *(earlier ? &tally->rolled_back : &tally->duplicated) += surplus(now, latest);
    }
    account->count = 0;
    account->departed = false;
    note_holdings(account, now);
}

void write_off(const ledger *account, item_tally *tally)
{
    if (account->count) tally->lost += surplus(&account->seen[account->count - 1], &(holdings){0});
}
