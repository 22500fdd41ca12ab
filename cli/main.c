#include "cli/cli.h"
#include "cli/fatal.h"

int main(int argc, char **argv) {
    prepare_descriptors();
    catch_fatal_events();
    return cli_main(argc, argv, NULL);
}
