// RUN: kernel-opt %s --split-input-file --verify-diagnostics

// Each refused op follows an accepted twin.

func.func private @accepted(!kernel.fragment<256 x 1 x i8, a>)
// expected-error @+1 {{a fragment has 1 to 256 rows and columns}}
func.func private @too_large(!kernel.fragment<257 x 1 x i8, a>)

// -----
// expected-error @+1 {{a fragment cannot hold 'i1'}}
func.func private @of_bools(!kernel.fragment<8 x 8 x i1, a>)

// -----
func.func private @accepted(!kernel.ref<fragment<8 x 8 x f32, b>, private>)
// expected-error @+1 {{cannot hold}}
func.func private @shared(!kernel.ref<fragment<8 x 8 x f32, b>, shared>)

// -----
kernel.func @gaps(%dense: !kernel.ref<array<? x vector<4xf32>>, storage>,
                  %padded: !kernel.ref<array<? x vector<3xf32>>, storage>) workgroup_size [32, 1, 1] {
  %c0 = arith.constant 0 : i32
  %a = kernel.fragment_load %dense[%c0] stride %c0 : <array<? x vector<4xf32>>, storage> -> <8 x 8 x f32, a>
  // expected-error @+1 {{in an array with no gaps}}
  %b = kernel.fragment_load %padded[%c0] stride %c0 : <array<? x vector<3xf32>>, storage> -> <8 x 8 x f32, a>
  kernel.return
}

// -----
kernel.func @read_only(%in: !kernel.ref<array<? x f32>, storage, read>) workgroup_size [32, 1, 1] {
  %c0 = arith.constant 0 : i32
  %a = kernel.fragment_load %in[%c0] stride %c0 : <array<? x f32>, storage, read> -> <8 x 8 x f32, a>
  // expected-error @+1 {{cannot change read-only memory}}
  kernel.fragment_store %a, %in[%c0] stride %c0 : <8 x 8 x f32, a>, <array<? x f32>, storage, read>
  kernel.return
}

// -----
!a = !kernel.fragment<8 x 4 x f16, a>
!b = !kernel.fragment<4 x 2 x f16, b>
!sum = !kernel.fragment<8 x 2 x f32, accumulator>
!wide = !kernel.fragment<8 x 4 x f32, accumulator>
func.func @shapes(%a: !a, %b: !b, %sum: !sum, %wide: !wide) {
  %0 = kernel.fragment_multiply %a, %b, %sum : !a, !b, !sum
  // expected-error @+1 {{takes matrices of M by K, K by N and M by N}}
  %1 = kernel.fragment_multiply %a, %b, %wide : !a, !b, !wide
  return
}

// -----
!a = !kernel.fragment<4 x 4 x f32, a>
func.func @uses(%a: !a) {
  // expected-error @+1 {{takes an 'a', a 'b' and an 'accumulator'}}
  %0 = kernel.fragment_multiply %a, %a, %a : !a, !a, !a
  return
}

// -----
func.func @table(%i: i32) {
  %0 = kernel.lookup %i in dense<[1, 2]> : tensor<2xi32> -> i32
  // expected-error @+1 {{needs a dense row of 'f32'}}
  %1 = kernel.lookup %i in dense<[1, 2]> : tensor<2xi32> -> f32
  return
}

// -----
func.func @cluster(%x: i32) {
  %0 = kernel.combine all add %x cluster 4 : i32
  // expected-error @+1 {{and it is a power of two}}
  %1 = kernel.combine all add %x cluster 3 : i32
  return
}

// -----
func.func @unmodelled(%data: !kernel.ref<i32, storage>) {
  kernel.unmodelled "OpOne" acts(%data) : (!kernel.ref<i32, storage>) -> ()
  // expected-error @+1 {{takes a reference only if it 'acts'}}
  kernel.unmodelled "OpOther"(%data) : (!kernel.ref<i32, storage>) -> ()
  return
}

// -----
kernel.func @read_view(%words: !kernel.ref<i32, storage> {kernel.binding = 0},
                       %floats: !kernel.ref<f32, storage> {kernel.binding = 0, kernel.view}) workgroup_size [1, 1, 1] {
  %word = kernel.load %words[] : <i32, storage>
  kernel.return
}
// expected-error @+1 {{parameter 1 must be a view of a buffer that nothing writes}}
kernel.func @written_view(%words: !kernel.ref<i32, storage> {kernel.binding = 0},
                          %floats: !kernel.ref<f32, storage> {kernel.binding = 0, kernel.view}) workgroup_size [1, 1, 1] {
  %word = kernel.load %words[] : <i32, storage>
  kernel.store %word, %words[] : i32, <i32, storage>
  kernel.return
}
