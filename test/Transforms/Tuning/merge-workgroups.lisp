;; RUN: %opt --kernel-unroll-loops --kernel-merge-workgroups=merge=3,2 | FileCheck %s

;; Five by three workgroups leave a ragged edge on both axes.
;; DEFINE: %{groups} = --groups 5,3 --arg data=random:1000 --arg out=zeros:60 --print out
;; RUN: for kernel in outer-sum counts maximum counted-trips; do \
;; RUN:   kernelc run %s --kernel $kernel %{groups} -O0 --interpret > %t.written && \
;; RUN:   %everywhere %s --kernel $kernel %{groups} --merge 3,2 | diff - %t.written || exit 1; \
;; RUN: done

;; A row of workgroups has ROWS in common, and a column has COLUMNS.
;; CHECK-LABEL: outer-sum
;; CHECK-SAME: merge = array<i32: 3, 2, 1>
;; CHECK-COUNT-2: kernel.shared "rows"
;; CHECK-NOT: kernel.shared "rows"
;; CHECK-COUNT-3: kernel.shared "columns"
;; CHECK-NOT: kernel.shared
;; CHECK: kernel.barrier
;; CHECK-NOT: kernel.barrier
(define-shader outer-sum (:compute :workgroup-size (4))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (rows (:array :uint 4)) (columns (:array :uint 4)))
  (let ((me (local-invocation-index)) (gx (x (workgroup-id))) (gy (y (workgroup-id))))
    (setf (aref rows me) (aref data (+ (* 4 gy) me))
          (aref columns me) (aref data (+ 100 (* 4 gx) me)))
    (barrier)
    (setf (aref out (+ (* 20 gy) (* 4 gx) me)) (+ (aref rows (- 3 me)) (aref columns (- 3 me))))))

;; CHECK-LABEL: counts
;; CHECK: kernel.shared
;; CHECK-NOT: kernel.shared
;; CHECK-COUNT-6: kernel.atomic add workgroup
;; CHECK: kernel.atomic add device
;; CHECK-NOT: kernel.atomic
(define-shader counts (:compute :workgroup-size (4))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (bins (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (atomic-incf (aref bins (mod (aref data (x (global-invocation-id))) 4)))
    (barrier)
    (when (/= (aref bins me) 0)
      (atomic-incf (aref out me) (aref bins me)))))

;; The tree is linear, so it runs once, on the greatest of the inputs.
;; CHECK-LABEL: maximum
;; CHECK: kernel.shared
;; CHECK-NOT: kernel.shared
(define-shader maximum (:compute :workgroup-size (4))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (part (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (setf (aref part me) (aref data (x (global-invocation-id))))
    (loop for half = 2 then (ash half -1) while (> half 0)
          do (barrier)
             (when (< me half) (setf (aref part me) (max (aref part me) (aref part (+ me half))))))
    (when (= me 0) (atomic-max (aref out 0) (aref part 0)))))

;; A count is squared before it is added, so each workgroup needs its own.
;; CHECK-LABEL: squares
;; CHECK-COUNT-3: kernel.shared
(define-shader squares (:compute :workgroup-size (4))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (count :uint))
  (atomic-incf count (aref data (x (global-invocation-id))))
  (barrier)
  (atomic-incf (aref out 0) (* count count)))

;; A workgroup past the edge would go round this loop for ages.
;; CHECK-LABEL: counted-trips
;; CHECK-SAME: merge = array<i32: 3, 2, 1>
(define-shader counted-trips (:compute :workgroup-size (1))
    (&uniform (data (:array :uint) :storage :read) (out (:array :uint) :storage :read-write))
  (do ((i (x (workgroup-id)) (+ i 1))) ((= i 4))
    (atomic-incf (aref out i))))

;; CHECK-LABEL: own-barriers
;; CHECK-SAME: merge = array<i32: 1, 2, 1>
(define-shader own-barriers (:compute :workgroup-size (4)) ()
  (dotimes (i (x (workgroup-id))) (barrier)))

;; CHECK-LABEL: waits
;; CHECK-NOT: merge
(define-shader waits (:compute :workgroup-size (1))
    (&uniform (turn (:array :uint 1) :storage :read-write))
  (loop while (/= (atomic-incf (aref turn 0) 0) (x (workgroup-id))))
  (atomic-incf (aref turn 0)))
