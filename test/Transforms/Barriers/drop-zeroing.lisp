;; RUN: %opt --kernel-drop-zeroing | FileCheck %s
;; RUN: %opt --kernel-drop-zeroing --kernel-store-zeros | FileCheck %s --check-prefix=STORES
;; A launch this wide is split, and then clears its own shared memory.
;; RUN: %if device %{ kernelc run %s --kernel partly --groups 1,66000 --arg out=zeros:1 --print out \
;; RUN:   | FileCheck %s --check-prefix=RESULT %}
;; RESULT: out: 198000

;; CHECK: kernel.shared "tile" uninitialized
;; STORES-LABEL: wholly
;; STORES-NOT: scf.for
(define-shader wholly (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (setf (aref tile (local-invocation-index)) 1)
  (barrier)
  (atomic-incf (aref out 0) (aref tile (- 3 (local-invocation-index)))))

;; CHECK: kernel.shared "tile" : <
;; STORES-LABEL: partly
;; STORES: kernel.shared "tile" uninitialized
;; STORES: scf.for
;; STORES: kernel.store %c0_i32
;; STORES: kernel.barrier
(define-shader partly (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (when (< (local-invocation-index) 3)
    (setf (aref tile (local-invocation-index)) 1))
  (barrier)
  (atomic-incf (aref out 0) (aref tile (- 3 (local-invocation-index))))
  (barrier)
  (setf (aref tile (local-invocation-index)) 9))
