// Reverses each run of 8 numbers, through shared memory.
//
//   kernelc run examples/reverse.mlir --groups 2 --arg data=iota:16 --print data
kernel.func @reverse(%data: !kernel.ref<array<? x i32>, storage>)
    workgroup_size [8, 1, 1] {
  %run = kernel.shared "run" : <array<8 x i32>, shared>
  %me = kernel.id local x
  %i = kernel.id global x

  %mine = kernel.load %data[%i] : <array<? x i32>, storage>
  kernel.store %mine, %run[%me] : i32, <array<8 x i32>, shared>
  kernel.barrier workgroup <shared>

  %c7 = arith.constant 7 : i32
  %mirror = arith.subi %c7, %me : i32
  %theirs = kernel.load %run[%mirror] : <array<8 x i32>, shared>
  kernel.store %theirs, %data[%i] : i32, <array<? x i32>, storage>
  kernel.return
}
