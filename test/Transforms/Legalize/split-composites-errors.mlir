// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-split-composites

// A list of scalars has no element at a run-time position.
kernel.func @position_at_run_time() workgroup_size [2, 1, 1] {
  %me = kernel.id local x
  %at = arith.index_cast %me : i32 to index
  %pair = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  // expected-error @+1 {{cannot take or give a composite in a kernel}}
  %mine = vector.extract %pair[%at] : f32 from vector<2xf32>
  kernel.return
}

// -----
// A variable has.
kernel.func @through_a_variable() workgroup_size [2, 1, 1] {
  %me = kernel.id local x
  %pair = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  %copy = kernel.variable "copy" : <vector<2xf32>, private>
  kernel.store %pair, %copy[] : vector<2xf32>, <vector<2xf32>, private>
  %mine = kernel.load %copy[%me] : <vector<2xf32>, private>
  kernel.return
}
