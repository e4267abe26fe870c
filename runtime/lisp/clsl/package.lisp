(defpackage #:clsl
  (:use #:cl)
  ;; Sharing SBCL's symbols lets a package use both it and SB-EXT or SB-ALIEN.
  (:import-from #:sb-ext #:atomic-incf #:atomic-decf #:compare-and-swap)
  (:import-from #:sb-alien #:int)
  (:import-from #:kernelc #:call #:pointer)
  (:export
   #:define-shader #:define-shader-function #:define-shader-struct
   #:define-shader-constant #:&uniform #:&shared
   #:compile-program #:program #:program-spirv #:program-layout
   #:program-layout-entries #:uniform-group-index #:uniform-offset
   #:*compile-options* #:shader-error #:shader-warning #:shader-verdict
   ;; The operators of shader code that Common Lisp lacks. They go by name, so
   ;; those that other packages are apt to have, such as HALF, are left out.
   #:assume #:x #:y #:z #:w #:int #:uint #:fma #:clamp #:mix
   #:vec2 #:vec3 #:vec4 #:ivec2 #:ivec3 #:ivec4 #:uvec2 #:uvec3 #:uvec4
   #:mat2 #:mat3 #:mat4 #:dot #:cross #:normalize #:magnitude #:transpose
   #:global-invocation-id #:local-invocation-id #:local-invocation-index
   #:workgroup-id #:num-workgroups #:workgroup-size #:vertex-index #:frag-coord
   #:subgroup-size #:subgroup-invocation-id #:subgroup-id #:subgroup-barrier
   #:num-subgroups #:subgroup-elect
   #:subgroup-add #:subgroup-min #:subgroup-max #:subgroup-inclusive-add
   #:subgroup-exclusive-add #:subgroup-ballot #:subgroup-shuffle
   #:subgroup-shuffle-down #:subgroup-shuffle-up #:subgroup-shuffle-xor
   #:image-load #:image-store #:image-size
   #:barrier #:memory-barrier #:memory-barrier-buffer #:memory-barrier-image
   #:memory-barrier-shared #:group-memory-barrier #:workgroup-uniform-load
   #:atomic-incf #:atomic-decf #:atomic-min #:atomic-max #:atomic-logand
   #:atomic-logior #:atomic-logxor #:atomic-exchange #:atomic-load
   #:compare-and-swap #:atomic-store #:atomic-float-add
   #:subgroup-broadcast #:subgroup-all #:subgroup-any
   #:subgroup-ballot-bit-count #:subgroup-ballot-exclusive-bit-count
   #:hvec2 #:hvec3 #:hvec4 #:dot-4x8 #:pack-half-2x16 #:unpack-half-2x16
   #:inversesqrt))
