/* Prints the size of each struct that a caller allocates. None has a size
   field, so the library would overrun an older caller's if it grew. */

#include <kernel-c/Compiler.h>
#include <stdio.h>

#define PRINT_SIZE(type) printf(#type " %zu\n", sizeof(type))

int main(void) {
  PRINT_SIZE(KernelArgument);
  PRINT_SIZE(KernelBytes);
  PRINT_SIZE(KernelCompileOptions);
  PRINT_SIZE(KernelDeviceProperties);
  PRINT_SIZE(KernelDiagnostic);
  PRINT_SIZE(KernelParameter);
  return 0;
}
