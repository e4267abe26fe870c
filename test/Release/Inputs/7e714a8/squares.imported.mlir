module {
  kernel.func @square(%numbers: !kernel.ref<array<8 x i32>, storage> {kernel.name = "numbers"}) workgroup_size [4, 1, 1] attributes {launches = [#kernel.launch<[2, 1, 1], {}>]} {
    %global_x = kernel.id global x
    %i = kernel.variable "i" : <i32, private>
    kernel.store %global_x, %i[] : i32, <i32, private>
    %0 = kernel.load %i[] : <i32, private>
    %1 = kernel.load %numbers[%0] : <array<8 x i32>, storage>
    %2 = kernel.load %i[] : <i32, private>
    %3 = kernel.load %numbers[%2] : <array<8 x i32>, storage>
    %4 = arith.muli %1, %3 : i32
    kernel.store %4, %numbers[%0] : i32, <array<8 x i32>, storage>
    kernel.return
  }
  host.program {
    func.func private @script.body() {
      %0 = host.buffer : <!kernel.array<8 x i32>>
      %1 = host.variable : <!host.buffer<!kernel.array<8 x i32>>>
      host.store %0, %1 : <!host.buffer<!kernel.array<8 x i32>>>
      %2 = host.load %1 : <!host.buffer<!kernel.array<8 x i32>>>
      %c2_i64 = arith.constant 2 : i64
      %c1_i64 = arith.constant 1 : i64
      %c1_i64_0 = arith.constant 1 : i64
      %3 = kernel.compose %c2_i64, %c1_i64, %c1_i64_0 : (i64, i64, i64) -> vector<3xi64>
      host.launch @square[%c2_i64, %c1_i64, %c1_i64_0] (%2 : !host.buffer<!kernel.array<8 x i32>>)
      %4 = host.load %1 : <!host.buffer<!kernel.array<8 x i32>>>
      host.release %4 : !host.buffer<!kernel.array<8 x i32>>
      return
    }
    func.func @main() -> i32 {
      call @script.body() : () -> ()
      %c0_i32 = arith.constant 0 : i32
      return %c0_i32 : i32
    }
  }
}
