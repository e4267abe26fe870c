;; A large array is cleared by a loop, and afresh in each round. The rounds make more trips in all than Mesa 22 allows,
;; unless the clearing is unrolled for it.
;; RUN: %everywhere %s --kernel afresh --groups 1 --arg rounds=20 --arg at=7,4095 --print at | FileCheck %s --check-prefix=AFRESH
;; AFRESH: at: 20 20
(define-shader-constant +length+ 4096)
(define-shader afresh (:compute :workgroup-size (2)) (&uniform (rounds :uint) (at (:array :uint) :storage :read-write))
  (let* ((me (local-invocation-index)) (place (aref at me)) (sum 0))
    (dotimes (round rounds)
      (let ((counts (make-array +length+ :element-type :uint)))
        (incf sum (incf (aref counts place)))))
    (setf (aref at me) sum)))

;; RUN: %everywhere %s --kernel copied --groups 1 --arg v=1499,0,0,0 --print v | FileCheck %s --check-prefix=COPIED
;; COPIED: v: 0 5 9 0
(define-shader-struct entry (key :uint) (seen :bool) (place :vec2) (notes (:array :uint 3)))
(define-shader copied (:compute) (&uniform (v (:array :uint) :storage :read-write))
  (let ((at (aref v 0)) (entries (make-array 1500 :element-type 'entry)))
    (setf (entry-key (aref entries at)) 5)
    (let ((copy entries))
      (setf (entry-key (aref entries at)) 9)
      (setf (aref v 0) (aref (entry-notes (aref copy at)) 2)
            (aref v 1) (entry-key (aref copy at))
            (aref v 2) (entry-key (aref entries at))
            (aref v 3) (if (entry-seen (aref copy at)) 1 (uint (y (entry-place (aref copy at)))))))))

;; Each invocation has an array of its own, though together they are more than one scratch buffer holds. The second
;; launch has rows that fit it, and the first has not. An index out of range reaches no neighbour's array.
;; RUN: %if device %{ for groups in 300,1,2 5,8,15; do kernelc run %s --kernel own --groups $groups --arg right=0 --print right \
;; RUN:   | FileCheck %s --check-prefix=OWN || exit; done %}
;; OWN: right: 9600
(define-shader own (:compute :workgroup-size (4 4)) (&uniform (right :uint :storage :read-write))
  (let* ((id (global-invocation-id)) (mark (+ 1 (x id) (* 2000 (y id)) (* 100000 (z id))))
         (at (mod mark 2)) (marks (make-array 10000 :element-type :uint)))
    (incf (aref marks at) mark)
    (setf (aref marks (+ at 10000)) 1)
    (barrier)
    (when (and (= (aref marks at) mark) (= (aref marks (- 1 at)) 0))
      (atomic-incf right))))

;; An array that stays private is cleared by a loop too.
;; RUN: %everywhere %s --kernel afresh -D +length+=300 --groups 1 --arg rounds=20 --arg at=7,299 --print at \
;; RUN:   | FileCheck %s --check-prefix=AFRESH

;; RUN: kernelc build %s --emit=spirv -o - | spirv-dis | FileCheck %s --check-prefix=BINARY --implicit-check-not=OpConstantNull
;; BINARY: OpLoopMerge
