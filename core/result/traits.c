#include "core/result/traits.h"

const command_traits CHECK_COMMAND = {.name = "check", .success = "compatible", .is_check = true};
const command_traits GLUE_COMMAND = {.name = "glue", .success = "glued", .glues = true};
const command_traits REPAIR_COMMAND = {.name = "repair", .success = "repaired", .repairs = true};
const command_traits COHOMOLOGY_COMMAND = {.name = "cohomology"};
