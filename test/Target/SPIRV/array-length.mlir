// RUN: kernel-translate %s --serialize-spirv -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// Only the marked call becomes a length. Real casts of pointers stay.
// CHECK: OpArrayLength
// CHECK: OpConvertPtrToU
// CHECK: OpPtrCastToGeneric
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.3, [Kernel, Addresses, GenericPointer], []> {
  spirv.func @length(%buffer: !buffer) -> i32 "None" attributes {kernel.array_length} {
    %none = spirv.Undef : i32
    spirv.ReturnValue %none : i32
  }
  spirv.func @casts(%buffer: !buffer, %pointer: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %length = spirv.FunctionCall @length(%buffer) : (!buffer) -> i32
    %address = spirv.ConvertPtrToU %pointer : !spirv.ptr<i32, CrossWorkgroup> to i64
    %generic = spirv.PtrCastToGeneric %pointer : !spirv.ptr<i32, CrossWorkgroup> to !spirv.ptr<i32, Generic>
    spirv.Return
  }
}
