#include "chart.h"

#include "measure.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 720, TOP = 56, ROW = 26, LEVEL = 500, PIXELS_PER_DOUBLING = 58 };

static double x_of(double ratio)
{
    return LEVEL + PIXELS_PER_DOUBLING * fmax(-6, fmin(3, log2(ratio)));
}

void write_chart(const char *path, const chart_bar *bars, int count)
{
    FILE *out = fopen(path, "w");
    require(out != NULL, "cannot write the chart");
    int bottom = TOP + ROW * count;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='12' y='22' font-weight='bold'>Kith's time or size over EnTT's, on a "
            "logarithmic scale</text>\n"
            "<text x='12' y='40'>Left of the line Kith wins. A black mark is the target.</text>\n"
            "<line x1='%d' x2='%d' y1='%d' y2='%d' stroke='gray'/>\n",
            WIDTH, bottom + 12, LEVEL, LEVEL, TOP - 6, bottom);
    for (int i = 0; i < count; i++) {
        double x = x_of(bars[i].ratio);
        bool wins = bars[i].ratio <= 1;
        int y = TOP + ROW * i;
        fprintf(out,
                "<text x='12' y='%d'>%s</text>\n<text x='%d' y='%d'>%.2f</text>\n"
                "<rect x='%.0f' y='%d' width='%.0f' height='18' fill='%s'/>\n",
                y + 14, bars[i].name, WIDTH - 44, y + 14, bars[i].ratio, fmin(x, LEVEL), y,
                fabs(x - LEVEL), wins ? "#3a7ebf" : "#e08a3c");
        if (bars[i].target > 0)
            fprintf(out, "<rect x='%.0f' y='%d' width='2' height='22'/>\n",
                    x_of(bars[i].target) - 1, y - 2);
    }
    fputs("</svg>\n", out);
    require(fclose(out) == 0, "cannot write the chart");
}
