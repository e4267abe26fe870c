// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// No description may make a cost model divide by zero.

// The least that is allowed.
module attributes {kernel.target = #kernel.target<name = "t", subgroup_size = 2, banks = 2, busy_invocations = 1, registers = 1, max_live_values = 1, max_shared_bytes = 1, free_shared_bytes = 0, prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1, barrier = 1, start = 0.001, contended_atomic = 1>>} {}

// -----

// expected-error @+1 {{a target needs a name}}
module attributes {kernel.target = #kernel.target<name = "", subgroup_size = 32, banks = 32, busy_invocations = 1, registers = 1, max_live_values = 1, max_shared_bytes = 1, free_shared_bytes = 0, prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1, barrier = 1, start = 1, contended_atomic = 1>>} {}

// -----

// expected-error @+1 {{'subgroup_size' must be a power of two from 2 to 128}}
module attributes {kernel.target = #kernel.target<name = "t", subgroup_size = 48, banks = 32, busy_invocations = 1, registers = 1, max_live_values = 1, max_shared_bytes = 1, free_shared_bytes = 0, prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1, barrier = 1, start = 1, contended_atomic = 1>>} {}

// -----

// expected-error @+1 {{'banks' must be a power of two from 2 to 128}}
module attributes {kernel.target = #kernel.target<name = "t", subgroup_size = 32, banks = 256, busy_invocations = 1, registers = 1, max_live_values = 1, max_shared_bytes = 1, free_shared_bytes = 0, prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1, barrier = 1, start = 1, contended_atomic = 1>>} {}

// -----

// expected-error @+1 {{'registers' cannot be 0}}
module attributes {kernel.target = #kernel.target<name = "t", subgroup_size = 32, banks = 32, busy_invocations = 1, registers = 0, max_live_values = 1, max_shared_bytes = 1, free_shared_bytes = 0, prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1, barrier = 1, start = 1, contended_atomic = 1>>} {}

// -----

// expected-error @+3 {{a price is a number above 0, up to 1e9}}
// expected-error @+2 {{failed to parse Kernel_PricesAttr}}
// expected-error @+1 {{failed to parse Kernel_TargetAttr}}
module attributes {kernel.target = #kernel.target<name = "t", subgroup_size = 32, banks = 32, busy_invocations = 1, registers = 1, max_live_values = 1, max_shared_bytes = 1, free_shared_bytes = 0, prices = <arithmetic = 1, shared_access = 1, cached_access = 1, memory_access = 1, barrier = 1, start = 0, contended_atomic = 1>>} {}
