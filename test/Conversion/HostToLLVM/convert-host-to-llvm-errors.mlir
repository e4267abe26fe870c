// RUN: kernel-opt %s --split-input-file --verify-diagnostics --convert-host-to-llvm

// expected-error @+1 {{there is no host program to lower}}
module {
  host.program {
    func.func @not_main() { return }
  }
}

// -----
host.program {
  func.func @main() -> i32 {
    // expected-error @+1 {{running code that uses a class is not supported; such a program can only be checked}}
    %status = host.unsupported "a class" : i32
    return %status : i32
  }
}

// -----
// Nothing runs this one.
host.program {
  func.func @unused() -> i32 {
    %status = host.unsupported "a class" : i32
    return %status : i32
  }
  func.func @main() -> i32 {
    %status = arith.constant 0 : i32
    return %status : i32
  }
}

// -----
// Alone, the pass has no compiler of bundles.
kernel.func @idle() workgroup_size [1, 1, 1] { kernel.return }
host.program {
  func.func @main() -> i32 {
    %one = arith.constant 1 : i64
    // expected-error @+1 {{needs its kernel compiled; use --host-to-llvm}}
    host.launch @idle[%one, %one, %one]
    %status = arith.constant 0 : i32
    return %status : i32
  }
}
