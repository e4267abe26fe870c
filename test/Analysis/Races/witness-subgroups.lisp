;; RUN: %witnessed %s | FileCheck %s
;; RUN: %witnessed %s --subgroup-size 16 --kernel narrow-subgroups | FileCheck %s --check-prefix=SIXTEEN
;; RUN: %witnessed %s --subgroup-size 8 --kernel narrow-subgroups | FileCheck %s --check-prefix=EIGHT

;; An ordinary compile warns only of what races at every size.
;; RUN: kernelc check %s 2>&1 | FileCheck %s --check-prefix=PLAIN --implicit-check-not=warning:

;; CHECK: cell-each: race; cells with
;; PLAIN: warning: In CELL-EACH: race on cells[0]
(define-shader cell-each (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (cells (:array :uint 16)))
  (let ((sum (subgroup-add (local-invocation-index))))
    (when (subgroup-elect)
      (setf (aref cells (subgroup-id)) sum))
    (setf (aref out (x (global-invocation-id))) (aref cells 0))))

;; A subgroup's barrier orders its own lanes,
;; CHECK-NEXT: own-cell: {{race-free|unknown}}
(define-shader own-cell (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (cells (:array :uint 16)))
  (when (subgroup-elect)
    (setf (aref cells (subgroup-id)) 1))
  (subgroup-barrier)
  (setf (aref out (x (global-invocation-id))) (aref cells (subgroup-id))))

;; and no others.
;; CHECK-NEXT: last-cell: race; cells with
(define-shader last-cell (:compute :workgroup-size (64))
    (&uniform (out (:array :uint) :storage :read-write) &shared (cells (:array :uint 16)))
  (when (subgroup-elect)
    (setf (aref cells (subgroup-id)) 1))
  (subgroup-barrier)
  (setf (aref out (x (global-invocation-id))) (aref cells (1- (num-subgroups)))))

;; It takes more than four subgroups.
;; CHECK-NEXT: narrow-subgroups: race; cells with {{.*}} --subgroup-size {{4|8}}
;; SIXTEEN: narrow-subgroups: {{race-free|unknown}}
;; EIGHT: narrow-subgroups: race; cells with {{.*}} --subgroup-size 8
(define-shader narrow-subgroups (:compute :workgroup-size (64))
    (&shared (cells (:array :uint 4)))
  (when (zerop (subgroup-invocation-id))
    (incf (aref cells (mod (subgroup-id) 4)))))

;; Each subgroup counts from zero.
;; CHECK-NEXT: ranks: race; cells with
(define-shader ranks (:compute :workgroup-size (64))
    (&shared (cells (:array :uint 64)))
  (incf (aref cells (subgroup-exclusive-add (uint 1)))))
