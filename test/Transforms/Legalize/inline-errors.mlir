// RUN: kernel-opt %s --split-input-file --verify-diagnostics --kernel-inline

func.func private @again() {
  // expected-error @+1 {{device code cannot recurse; write a loop instead}}
  func.call @again() : () -> ()
  return
}
kernel.func @recurses() workgroup_size [1, 1, 1] {
  func.call @again() : () -> ()
  kernel.return
}

// -----
// What no kernel calls may recurse.
func.func private @again() {
  func.call @again() : () -> ()
  return
}
kernel.func @does_not_call() workgroup_size [1, 1, 1] { kernel.return }

// -----
func.func private @declared()
kernel.func @no_body() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{a kernel can only call a function of one block}}
  func.call @declared() : () -> ()
  kernel.return
}

// -----
func.func private @jumps() {
  cf.br ^end
^end:
  return
}
kernel.func @two_blocks() workgroup_size [1, 1, 1] {
  // expected-error @+1 {{a kernel can only call a function of one block}}
  func.call @jumps() : () -> ()
  kernel.return
}

// -----
// Two calls of one function are no recursion.
func.func private @plain() { return }
kernel.func @one_block() workgroup_size [1, 1, 1] {
  func.call @plain() : () -> ()
  func.call @plain() : () -> ()
  kernel.return
}
