# Writes FOLDER/NAME.bundle as the C header FOLDER/NAME.h.

file(READ ${FOLDER}/${NAME}.bundle bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes ${bytes})
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes ${bytes})
file(WRITE ${FOLDER}/${NAME}.h "#pragma once
#include <kernel-runtime/Runtime.h>
static const unsigned char ${NAME}_bytes[] = {
${bytes}};
static const KernelBytes ${NAME} = {${NAME}_bytes, sizeof ${NAME}_bytes};
")
