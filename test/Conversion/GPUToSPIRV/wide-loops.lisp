;; Each loop spans more than half of the integers, and none wraps. A driver that counts their trips may overflow.
;; RUN: %everywhere %s --groups 1 --arg limit=1000000000 --arg stride=1252698792 --arg trips=zeros:3 --print trips | FileCheck %s
;; CHECK: trips: 3 300 3{{$}}
(define-shader count-trips (:compute)
    (&uniform (limit :int) (stride :uint) (trips (:array :uint) :storage :read-write))
  (let ((signed 0) (constant 0) (strided 0))
    (do ((i -1500000000 (+ i 1000000000))) ((>= i limit))
      (incf signed))
    (do ((i (uint 0) (+ i 14300000))) ((>= i 4289999995))
      (incf constant))
    (do ((i (uint 536870916) (+ i stride))) ((> i 4294967290))
      (incf strided))
    (setf (aref trips 0) (uint signed) (aref trips 1) (uint constant) (aref trips 2) (uint strided))))
