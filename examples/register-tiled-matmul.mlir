// A product of square matrices, whose side is a multiple of 64, tiled by hand: a
// workgroup makes 64 by 64 elements, and an invocation 4 by 4 of them.
//
//   kernelc run examples/register-tiled-matmul.mlir --groups 1,1 --arg n=64 \
//       --arg a=iota:4096 --arg b=fill:4096:1 --arg c=zeros:4096 --print c
!input = !kernel.ref<array<? x f32>, storage, read>
!output = !kernel.ref<array<? x f32>, storage>
!tiles = !kernel.ref<array<4 x array<16 x array<16 x f32>>>, shared>
!sums = !kernel.ref<array<4 x array<4 x f32>>, private>

// The index of the element that is `i` tiles down and `j` tiles across from
// (`row`, `column`).
func.func private @at(%n: i32, %row: i32, %i: i32, %column: i32, %j: i32) -> i32 {
  %c16 = arith.constant 16 : i32
  %down = arith.muli %i, %c16 : i32
  %across = arith.muli %j, %c16 : i32
  %y = arith.addi %row, %down : i32
  %x = arith.addi %column, %across : i32
  %start = arith.muli %y, %n : i32
  %index = arith.addi %start, %x : i32
  return %index : i32
}

kernel.func @matmul(%side: !kernel.ref<i32, uniform, read> {kernel.name = "n"},
                    %a: !input, %b: !input, %c: !output)
    workgroup_size [16, 16, 1] {
  %left = kernel.shared "left" : !tiles
  %right = kernel.shared "right" : !tiles
  %sums = kernel.variable "sums" : !sums
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c16 = arith.constant 16 : i32
  %c64 = arith.constant 64 : i32
  %n = kernel.load %side[] : <i32, uniform, read>
  %tx = kernel.id local x
  %ty = kernel.id local y
  %bx = kernel.id workgroup x
  %by = kernel.id workgroup y
  %first_column = arith.muli %bx, %c64 : i32
  %first_row = arith.muli %by, %c64 : i32
  %column = arith.addi %first_column, %tx : i32
  %row = arith.addi %first_row, %ty : i32

  scf.for %depth = %c0 to %n step %c16 : i32 {
    %a_column = arith.addi %depth, %tx : i32
    %b_row = arith.addi %depth, %ty : i32
    scf.for %i = %c0 to %c4 step %c1 : i32 {
      %a_index = func.call @at(%n, %row, %i, %a_column, %c0) : (i32, i32, i32, i32, i32) -> i32
      %b_index = func.call @at(%n, %b_row, %c0, %column, %i) : (i32, i32, i32, i32, i32) -> i32
      %of_a = kernel.load %a[%a_index] : !input
      %of_b = kernel.load %b[%b_index] : !input
      kernel.store %of_a, %left[%i, %ty, %tx] : f32, !tiles
      kernel.store %of_b, %right[%i, %ty, %tx] : f32, !tiles
    }
    kernel.barrier workgroup <shared>
    scf.for %k = %c0 to %c16 step %c1 : i32 {
      scf.for %i = %c0 to %c4 step %c1 : i32 {
        scf.for %j = %c0 to %c4 step %c1 : i32 {
          %x = kernel.load %left[%i, %ty, %k] : !tiles
          %y = kernel.load %right[%j, %k, %tx] : !tiles
          %sum = kernel.load %sums[%i, %j] : !sums
          %term = arith.mulf %x, %y : f32
          %next = arith.addf %sum, %term : f32
          kernel.store %next, %sums[%i, %j] : f32, !sums
        }
      }
    }
    kernel.barrier workgroup <shared>
  }

  scf.for %i = %c0 to %c4 step %c1 : i32 {
    scf.for %j = %c0 to %c4 step %c1 : i32 {
      %index = func.call @at(%n, %row, %i, %column, %j) : (i32, i32, i32, i32, i32) -> i32
      %sum = kernel.load %sums[%i, %j] : !sums
      kernel.store %sum, %c[%index] : f32, !output
    }
  }
  kernel.return
}
