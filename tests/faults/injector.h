/* Makes one chosen allocation or write fail. The linker's --wrap sends those calls here. */
#ifndef TESTS_FAULTS_INJECTOR_H
#define TESTS_FAULTS_INJECTOR_H

#include <stdbool.h>

/* Lets `successes` calls through, and fails the next one. */
void injector_arm(long successes);
/* Whether that call was reached. */
bool injector_disarm(void);

#endif
