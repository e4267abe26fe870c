;; RUN: %everywhere %s --kernel atomics --groups 2 --arg signed=0,0,0,0,-1,0,0,7,7 --arg unsigned=5,5 \
;; RUN:   --print signed --print unsigned | FileCheck %s --check-prefix=ATOMICS --match-full-lines
;; ATOMICS: signed: 8 -16 -4 3 -256 255 8 1 2
;; ATOMICS: unsigned: 0 4294967295
(define-shader atomics (:compute :workgroup-size (4))
    (&uniform (signed (:array :int) :storage :read-write) (unsigned (:array :uint) :storage :read-write))
  (let* ((me (int (x (global-invocation-id)))) (centred (- me 4)))
    (atomic-incf (aref signed 0))
    (atomic-decf (aref signed 1) 2)
    (atomic-min (aref signed 2) centred)
    (atomic-max (aref signed 3) centred)
    (atomic-logand (aref signed 4) (lognot (ash 1 me)))
    (atomic-logior (aref signed 5) (ash 1 me))
    (atomic-logxor (aref signed 6) (1+ me))
    (atomic-exchange (aref signed 7) 1)
    (compare-and-swap (aref signed 8) 7 2)
    (atomic-min (aref unsigned 0) (uint centred))
    (atomic-max (aref unsigned 1) (uint centred))))

;; RUN: %everywhere %s --kernel exchange --groups 1,2 --arg out=zeros:8 --arg picture=zeros:4x2 \
;; RUN:   --print out --print picture | FileCheck %s --check-prefix=EXCHANGE --match-full-lines
;; EXCHANGE: out: 4233 4222 4211 4200 4277 4266 4255 4244
;; EXCHANGE: picture: 0 1 2 3 4 5 6 7
(define-shader exchange (:compute :workgroup-size (2 2))
    (&uniform (out (:array :uint) :storage :read-write)
              (picture (:image-2d :r32ui) :storage :read-write)
     &shared (arrived :uint) (cells (:array :uint 4)))
  (let* ((me (local-invocation-index))
         (row (y (workgroup-id)))
         (mine (+ (* row 4) (* (y (local-invocation-id)) (x (workgroup-size))) (x (local-invocation-id)))))
    (atomic-incf arrived)
    (setf (aref cells me) mine)
    (image-store picture (ivec2 me row) (uvec4 mine))
    (memory-barrier-image)
    (when (= (workgroup-uniform-load arrived) (* 2 (y (num-workgroups))))
      (barrier)
      (setf (aref out mine) (+ (* 1000 (uint (x (image-size picture)))) 200
                               (* 10 (aref cells (- 3 me)))
                               (x (image-load picture (ivec2 (- 3 me) row))))))))

;; RUN: kernelc run %s --kernel lanes --interpret --subgroup-size 4 --groups 1 --arg out=zeros:72 --print out \
;; RUN:   | FileCheck %s --check-prefix=LANES
;; Twelve numbers for each invocation; these are those of the last, in a subgroup of two.
;; LANES: 4 1 1 9 4 5 9 4 2 4 4 4{{$}}
(define-shader lanes (:compute :workgroup-size (6))
    (&uniform (out (:array (:array :uvec4 3)) :storage :read-write))
  (let ((me (local-invocation-index)))
    (subgroup-barrier)
    (setf (aref out me 0) (uvec4 (subgroup-size) (subgroup-id) (subgroup-invocation-id) (subgroup-add me))
          (aref out me 1) (uvec4 (subgroup-min me) (subgroup-max me)
                                 (subgroup-inclusive-add me) (subgroup-exclusive-add me))
          (aref out me 2) (uvec4 (x (subgroup-ballot (oddp me))) (subgroup-shuffle me 0)
                                 (subgroup-shuffle-up me 1)
                                 (subgroup-shuffle-xor (subgroup-shuffle-down me 0) 1)))))
