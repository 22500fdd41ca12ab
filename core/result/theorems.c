#include "core/result/theorems.h"

void theorems_cite(report *done) {
    (void)done;
}
