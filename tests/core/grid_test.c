// The grid finds what testing every box against every other does.
#include "core/math/grid.h"
#include "support/test.h"

enum { COUNT = 200 };

static int visits[COUNT][COUNT];

static kith_box2 random_box(uint64_t *seed)
{
    static const int sizes[] = {1, 4, 12, 300};
    float x = (float)test_random_below(seed, 100) - 50,
          y = (float)test_random_below(seed, 100) - 50;
    int size = sizes[test_random_below(seed, 4)];
    return (kith_box2){
        {x, y},
        {x + (float)test_random_below(seed, size), y + (float)test_random_below(seed, size)}};
}

static bool touch(kith_box2 a, kith_box2 b)
{
    return !(a.high.x < b.low.x || b.high.x < a.low.x || a.high.y < b.low.y || b.high.y < a.low.y);
}

static void count_pair(void *user, int first, int second)
{
    (void)user;
    visits[first][second]++;
}

static bool count_item(void *user, int item)
{
    ((int *)user)[item]++;
    return true;
}

TEST(each_pair_and_each_answer_comes_once)
{
    kith_grid grid = {0};
    for (uint64_t seed = 1, round = 0; round < 10; round++) {
        kith_grid_clear(&grid);
        for (int i = 0; i < COUNT; i++) assert_true(kith_grid_add(&grid, random_box(&seed)));
        assert_true(kith_grid_build(&grid, 1 + (double)round));
        memset(visits, 0, sizeof visits);
        kith_grid_pairs(&grid, count_pair, NULL);
        for (int i = 0; i < COUNT; i++) {
            int found[COUNT] = {0};
            kith_box2 query = random_box(&seed);
            assert_true(kith_grid_query(&grid, query, count_item, found));
            for (int j = 0; j < COUNT; j++) {
                assert_int_equal(visits[i][j],
                                 i < j && touch(grid.boxes.items[i], grid.boxes.items[j]));
                assert_int_equal(found[j], touch(query, grid.boxes.items[j]));
            }
        }
    }
    kith_grid_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_and_each_answer_comes_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
