// A made-up device with subgroups of 64 and 16 banks, whose barriers are dear.
module attributes {kernel.target = #kernel.target<
  name = "wide", subgroup_size = 64, banks = 16,
  busy_invocations = 30720, registers = 65536, max_live_values = 96,
  max_shared_bytes = 32768, free_shared_bytes = 32,
  prices = <arithmetic = 1, shared_access = 2, cached_access = 4,
            memory_access = 16, barrier = 8, start = 100,
            contended_atomic = 200>>} {}
