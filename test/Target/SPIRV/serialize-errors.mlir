// RUN: kernel-translate %s --split-input-file --verify-diagnostics --serialize-spirv -o /dev/null

// expected-error @+1 {{needs a version and capabilities}}
spirv.module Logical GLSL450 {}

// -----
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {}
