// What `--target nvidia` tunes for. The figures are from an H100: 132 processors
// at 1.98 GHz that each need 480 invocations, 3 TB/s, 0.6 ns to start a
// workgroup and 1.2 ns for an atomic on one address.
module attributes {kernel.target = #kernel.target<
  name = "nvidia", vendor_id = 0x10DE, subgroup_size = 32, banks = 32,
  busy_invocations = 63360, registers = 65536, max_live_values = 100,
  max_shared_bytes = 49152, free_shared_bytes = 48,
  prices = <arithmetic = 0.25, shared_access = 1, cached_access = 3,
            memory_access = 11, barrier = 2, start = 157,
            contended_atomic = 310>,
  f16_product = [16, 16, 16], i8_product = [16, 16, 32]>} {}
