/* The build compiles squares.mi, so this program needs only the runtime. */

#include "run.h"
#include "squares.h"

int main(void) { return runOnEightNumbers(squares); }
