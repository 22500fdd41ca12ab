#include "cli/cli.h"
#include "cli/fatal.h"

int main(int argc, char **argv) {
    reserve_standard_descriptors();
    catch_fatal_events();
    return cli_main(argc, argv, NULL);
}
