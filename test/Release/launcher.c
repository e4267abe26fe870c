/* launcher FLAG... < BUNDLE: runs one kernel of a stored bundle. */

#include <kernel-runtime/Runtime.h>
#include <stdio.h>

int main(int argc, const char *const *argv) {
  static _Alignas(uint64_t) char bundle[1 << 20];
  size_t size = fread(bundle, 1, sizeof bundle, stdin);
  return kernelLauncherMain((KernelBytes){bundle, size}, argc, argv);
}
