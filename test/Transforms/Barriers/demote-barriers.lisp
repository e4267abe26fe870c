;; RUN: %opt --kernel-demote-barriers | FileCheck %s
;; RUN: %opt --kernel-demote-barriers --kernel-tie-subgroups | FileCheck %s --check-prefix=TIED

;; CHECK-LABEL: near
;; CHECK-SAME: kernel.subgroup_size = 32
;; CHECK: kernel.barrier subgroup
;; TIED-LABEL: near
;; TIED-SAME: workgroup_size [64, 1, 1]
;; TIED: kernel.id subgroup
;; TIED: kernel.id lane
;; TIED-NOT: kernel.id local
;; TIED: kernel.return
(define-shader near (:compute :workgroup-size (8 8))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (local-invocation-index)) (y (local-invocation-id)))
  (barrier)
  (atomic-incf (aref out 0) (aref tile (logxor (local-invocation-index) 31))))

;; CHECK-LABEL: far
;; CHECK-NOT: subgroup
;; CHECK: kernel.barrier workgroup
(define-shader far (:compute :workgroup-size (8 8))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (setf (aref tile (local-invocation-index)) (y (local-invocation-id)))
  (barrier)
  (atomic-incf (aref out 0) (aref tile (logxor (local-invocation-index) 32))))
