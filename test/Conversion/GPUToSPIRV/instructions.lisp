;; The device's own instructions serve where it has them, and the layout names what each variant needs.
;; RUN: kernelc build %s --emit=spirv --target nvidia -o %t.spv && %spirv-val %t.spv
;; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=NATIVE
;; NATIVE: OpSDot %{{.*}} PackedVectorFormat4x8Bit
;; NATIVE: OpAtomicFAddEXT

;; RUN: kernelc build %s --emit=spirv -o %t.spv && %spirv-val %t.spv
;; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=PORTABLE --implicit-check-not=AtomicFloat
;; PORTABLE: OpAtomicCompareExchange

;; RUN: kernelc build %s --emit=bundle -o - | sed -n '/"variants"/,$p' | strings | FileCheck %s --check-prefix=BUNDLE
;; BUNDLE:     "name": "portable"
;; BUNDLE-DAG:   "shaderInt8"
;; BUNDLE-DAG:   "storageBuffer8BitAccess"
;; BUNDLE-DAG:   "shaderIntegerDotProduct"
;; BUNDLE-DAG:   "shaderBufferFloat32AtomicAdd"
;; BUNDLE:     "name": "general"
;; BUNDLE-NOT:   {{shaderIntegerDotProduct|AtomicAdd}}
(define-shader weigh (:compute :workgroup-size (32))
    (&uniform (words (:array :uint) :storage :read) (gains (:array :int8) :storage :read)
              (sum :float :storage :read-write))
  (let ((i (x (global-invocation-id))))
    (atomic-float-add sum (* (int (aref gains i)) (dot-4x8 (aref words i) (aref words 0))))))
