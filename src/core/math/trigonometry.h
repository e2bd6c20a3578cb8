// The double-precision forms behind <kith/maths.h>, good to about 1e-12, for Kith's own formulas.
#ifndef KITH_CORE_MATH_TRIGONOMETRY_H
#define KITH_CORE_MATH_TRIGONOMETRY_H

double kith_precise_sin(float angle);
double kith_precise_cos(float angle);
double kith_precise_atan2(double y, double x);

#endif
