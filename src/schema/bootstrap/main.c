// `kith gen` alone. The build needs it before the libraries exist, for their own schemas.
#include "cli/commands.h"
#include "core/base/text.h"

int main(int argc, char **argv)
{
    bool module = argc > 1 && kith_streq(argv[1], "--module");
    return run_generator(argc - 1 - module, argv + 1 + module, module);
}
