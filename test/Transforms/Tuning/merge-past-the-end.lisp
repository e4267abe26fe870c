;; The copy past the end reads only zeros as its places, and must not scatter to them.
;; RUN: kernelc run %s --kernel invert --interpret --target nvidia --merge 2 --groups 1 --arg places=2,0,3,1 --arg out=zeros:4 \
;; RUN:   --print out | FileCheck %s
;; CHECK: out: 1 3 0 2
(define-shader invert (:compute :workgroup-size (4))
    (&uniform (places (:array :uint) :storage :read) (out (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)) (mine (x (global-invocation-id))))
    (setf (aref tile (aref places mine)) me)
    (barrier)
    (setf (aref out mine) (aref tile me))))

;; Only the second workgroup would race, and the launch has one.
;; RUN: kernelc run %s --kernel later --interpret --merge 2 --groups 1 --arg out=zeros:4 --print out \
;; RUN:   | FileCheck %s --check-prefix=LATER
;; LATER: out: 0 1 2 3
(define-shader later (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (setf (aref tile me) 0)
    (when (plusp (x (workgroup-id))) (setf (aref tile 0) me))
    (barrier)
    (setf (aref out (x (global-invocation-id))) (+ me (aref tile (- 3 me))))))
