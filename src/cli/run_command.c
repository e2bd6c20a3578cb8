#include "cli/commands.h"
#include "host/host.h"

int run_command(int argc, char **argv)
{
    kith_host_def def = kith_default_host_def();
    def.name = "kith";
    def.free_camera = true;
    return kith_run_host(&def, "kith run", argc, argv);
}
