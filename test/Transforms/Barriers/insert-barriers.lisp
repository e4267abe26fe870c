;; RUN: split-file %s %t
;; RUN: %exits 4 kernelc run %t/rotate.lisp -O0 --interpret --groups 1 --arg out=zeros:4
;; RUN: %everywhere %t/rotate.lisp --fix-barriers --groups 1 --arg out=zeros:4 --print out 2>%t/notes \
;; RUN:   | FileCheck %s --check-prefix=ROTATE
;; RUN: FileCheck %s --check-prefix=NOTES < %t/notes
;; RUN: kernelc run %t/rotate.lisp --fix-barriers -O0 --interpret --stats --groups 1 --arg out=zeros:4 2>&1 \
;; RUN:   | FileCheck %s --check-prefix=COUNT
;; ROTATE: out: 20 30 40 40
;; NOTES: rotate.lisp:5:{{.*}} note: inserted a barrier here, between the write of 'tile' at line 4 and the read of 'tile' at line 6
;; COUNT: workgroup-barriers: 2

;; RUN: %exits 1 kernelc check %t/two-writers.lisp --fix-barriers 2>&1 | FileCheck %s --check-prefix=REFUSED
;; REFUSED: error: In TWO-WRITERS: race on leader
;; REFUSED: note: no barrier can mend this race

;; RUN: kernelc check %t/chain.lisp --fix-barriers 2>&1 | FileCheck %s --check-prefix=UNSURE
;; UNSURE: warning: {{.*}}not proven to stay apart

;--- rotate.lisp
(define-shader rotate (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (setf (aref tile me) (* 10 (+ me 1)))
    (when (< me 3)
      (setf (aref tile me) (aref tile (+ me 1))))
    (setf (aref out me) (aref tile me))))
;--- two-writers.lisp
(define-shader two-writers (:compute :workgroup-size (4)) (&shared (leader :uint))
  (setf leader (local-invocation-index)))
;--- chain.lisp
(define-shader chain (:compute :workgroup-size (4)) (&shared (queue (:array :uint 4)) (tail :uint))
  (setf (aref queue (atomic-exchange tail (1+ (local-invocation-index)))) 1))
