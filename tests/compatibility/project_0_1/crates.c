#include "crates.kith.h"

typedef struct Joint {
    int ends;
} Joint;

typedef int Character, Shape, Sprite;

static int broke_emit_after(float seconds)
{
    return (int)seconds;
}

int main(void)
{
    Joint joint = {broke_emit_after(2)};
    return joint.ends + (Character)0 + (Shape)0 + (Sprite)0 != 2;
}
