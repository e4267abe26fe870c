import os
import re
import subprocess

import lit.formats

config.name = "kernelc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".mi", ".lisp", ".comp", ".hlsl", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.binary_root, "test")

tools = os.path.join(config.binary_root, "bin")
config.environment["PATH"] = os.pathsep.join([tools, config.llvm_tools, os.environ["PATH"]])
for name in ("HOME", "VK_ICD_FILENAMES", "KERNEL_DEVICE"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# Every device test runs under the validation layers, and fails on any message.
config.environment["KERNEL_VALIDATE"] = "1"

config.substitutions += [
    ("%examples", os.path.join(config.source_root, "examples")),
    ("%root", config.source_root),
    ("%build", config.binary_root),
    ("%numpy", config.python),
    ("%spirv-val", "spirv-val --target-env vulkan1.3"),
    # `%exits 3 COMMAND` passes only if COMMAND exits with that status.
    ("%exits", os.path.join(config.test_source_root, "Inputs", "exits")),
    # `%witnessed FILE FLAGS` prints verdicts, and runs the witness of each race.
    ("%witnessed", os.path.join(config.test_source_root, "Inputs", "witnessed")),
    # `%like-glslang FILE FLAGS` holds kernelc against glslang's own module, on the device.
    ("%like-glslang", os.path.join(config.test_source_root, "Inputs", "like-glslang")),
]

# SBCL and the system's linker cannot use libraries that were built with these.
if config.sanitize:
    config.available_features.add("sanitizers")

# Tests that run kernels on Vulkan say `REQUIRES: device`.
kernelc = os.path.join(tools, "kernelc")
listed = subprocess.run([kernelc, "devices"], capture_output=True, text=True, check=False)
if listed.returncode == 0:
    config.available_features.add("device")

# Debian 12's lavapipe and validator predate cooperative matrices.
if "llvmpipe" in listed.stdout.partition("\n")[0] and "cooperativeMatrix" in listed.stdout:
    config.available_features.add("lavapipe-matrices")
validator = subprocess.run(["spirv-val", "--version"], capture_output=True, text=True, check=False)
if re.findall(r"20\d\d", validator.stdout)[:1] >= ["2024"]:
    config.available_features.add("matrix-validator")

# `%everywhere FILE FLAGS` runs a kernel on the interpreter and on the device,
# at both levels, and prints its output if all agree.
devices = "interpreter vulkan" if "device" in config.available_features else "interpreter"
everywhere = os.path.join(config.test_source_root, "Inputs", "everywhere")
config.substitutions += [
    ("%everywhere", f"{everywhere} '{devices}'"),
    # `%interpreted FILE FLAGS` does so on the interpreter alone.
    ("%interpreted", f"{everywhere} interpreter"),
    # `%prints FILE` passes if its input is the CHECK lines of FILE, and no more.
    ("%prints", "FileCheck --match-full-lines --implicit-check-not={{.}}"),
    # `%opt PASS...` runs passes on the test's own clsl source, once it is checked.
    ("%opt", "kernel-translate --import-clsl --mlir-print-debuginfo %s | kernel-opt --kernel-check --kernel-simplify"),
]
