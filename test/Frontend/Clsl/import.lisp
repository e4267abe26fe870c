;; RUN: kernel-translate --import-clsl %s | FileCheck %s
;; RUN: kernelc build %s --emit=spirv -o %t.spv && %spirv-val %t.spv

;; Host code is read, and passed over.
(defpackage #:sample (:use #:cl #:clsl))
(defmacro twice (form) `(progn ,form ,@(list form #\) #\; #(1 2) 1/2 1d0 #p"a")))
#| nested #| comments |# ) |#
#+nil (define-shader broken)

;; CHECK-LABEL: kernel.func @fences
;; CHECK-SAME:    !kernel.ref<f32, uniform, read> {kernel.name = "gain"}
;; CHECK-SAME:    !kernel.ref<array<? x ui32>, storage> {kernel.name = "data", kernel.set = 2 : i32}
(CLSL:define-shader Fences (:compute :workgroup-size (#x10 #b10))
    (&uniform (gain :float :group :frame) (|Data| (:array :uint) :storage :read-write :group :object))
  "A doc string, with a \" in it."
  ;; CHECK-NEXT: kernel.fence device <shared, storage, image>
  ;; CHECK-NEXT: kernel.fence device <storage>
  ;; CHECK-NEXT: kernel.fence device <image>
  ;; CHECK-NEXT: kernel.fence workgroup <shared>
  ;; CHECK-NEXT: kernel.fence workgroup <shared, storage, image>
  ;; CHECK-NEXT: kernel.barrier workgroup <shared>
  ;; CHECK-NEXT: kernel.barrier subgroup <shared, storage, image>
  (memory-barrier) (memory-barrier-buffer) (memory-barrier-image) (memory-barrier-shared)
  (group-memory-barrier) (cl::progn (barrier)) (subgroup-barrier)
  ;; Safety is lexical.
  ;; CHECK: kernel.store {{.*}} in_bounds : i32
  ;; CHECK: kernel.store {{.*}}] : i32
  (let () (declare (optimize (safety 0))) (setf (aref |Data| 0) #o17))
  (setf (aref |Data| 0) 15.))

;; CHECK-LABEL: kernel.func @corner
;; CHECK:         kernel.id vertex
(define-shader corner (:vertex) (&uniform (marks (:array :float) :storage :read-write))
  (setf (aref marks (vertex-index)) 1e-3))

;; CHECK-LABEL: kernel.func @shade
;; CHECK:         kernel.frag_coord w
(define-shader shade (:fragment) (&uniform (canvas (:image-2d :rgba8) :storage :read-write))
  (image-store canvas (ivec2 0) (frag-coord)))
