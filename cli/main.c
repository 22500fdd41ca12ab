#include "sheafcheck.h"

int main(void) {
    return SHF_FAILED;
}
