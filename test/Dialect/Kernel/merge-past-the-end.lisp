;; The copy past the end reads only zeros as its places, and must not scatter to them.
;; RUN: kernelc run %s --interpret --target nvidia --merge 2 --groups 1 --arg places=2,0,3,1 --arg out=zeros:4 \
;; RUN:   --print out | FileCheck %s
;; CHECK: out: 1 3 0 2
(define-shader invert (:compute :workgroup-size (4))
    (&uniform (places (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)) (mine (x (global-invocation-id))))
    (setf (aref tile (aref places mine)) me)
    (barrier)
    (setf (aref out mine) (aref tile me))))
