;; RUN: %opt --kernel-print-hazards -o /dev/null 2>&1 | FileCheck %s

;; CHECK-LABEL: tiles: race-free
;; CHECK-NEXT:    shared 'tile': race-free
;; CHECK-NEXT:    storage 'out': race-free
;; CHECK-NEXT:    hazard <shared> from the write of 'tile' at line [[@LINE+6]] to the read of 'tile' at line [[@LINE+8]], cut at line [[@LINE+7]]{{$}}
;; CHECK-NEXT:    hazard <shared> from the read {{.*}} in a later trip, cut at line [[@LINE+8]]{{$}}
(define-shader tiles (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (let ((me (local-invocation-index)))
    (dotimes (trip n)
      (setf (aref tile me) trip)
      (barrier)
      (incf (aref out (x (global-invocation-id))) (aref tile (logxor me 1)))
      (barrier))))

;; The planes alternate, for any number of trips.
;; CHECK-LABEL: planes: race-free
(define-shader planes (:compute :workgroup-size (64))
    (&uniform (n :uint) &shared (tile (:array :uint 128)))
  (let ((me (local-invocation-index)) (side (uint 0)))
    (dotimes (trip n)
      (setf (aref tile (+ (* 64 (- 1 side)) me)) (aref tile (+ (* 64 side) (logxor me 5))))
      (setf side (- 1 side))
      (barrier))))

;; CHECK-LABEL: one-plane: race{{$}}
(define-shader one-plane (:compute :workgroup-size (64))
    (&uniform (n :uint) &shared (tile (:array :uint 128)))
  (let ((me (local-invocation-index)) (side (uint 0)))
    (dotimes (trip n)
      (setf (aref tile (+ (* 64 side) me)) (aref tile (+ (* 64 side) (logxor me 5))))
      (setf side (- 1 side))
      (barrier))))

;; A stride that is not known is the same for both invocations.
;; CHECK-LABEL: halving: race-free
(define-shader halving (:compute :workgroup-size (64))
    (&uniform (n :uint) &shared (tile (:array :uint 128)))
  (let ((me (local-invocation-index)))
    (loop for half = n then (ash half -1) while (> half 0)
          do (when (and (< me half) (<= half 64)) (incf (aref tile me) (aref tile (+ me half))))
             (barrier))))

;; In 32 bits, ME + BIAS can be another's slot, however large BIAS is.
;; CHECK-LABEL: wraps: unknown
;; CHECK-NEXT:    shared 'tile': unknown
;; CHECK-NEXT:      the write of 'tile' at line {{.*}} may meet the read of 'tile'
(define-shader wraps (:compute :workgroup-size (64))
    (&uniform (bias :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (let ((me (local-invocation-index)))
    (setf (aref tile me) me)
    (when (> bias 1000) (atomic-incf (aref out 0) (aref tile (+ me bias))))))

;; CHECK-LABEL: cannot-wrap: race-free
(define-shader cannot-wrap (:compute :workgroup-size (64))
    (&uniform (bias :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 64)))
  (let ((me (local-invocation-index)))
    (setf (aref tile me) me)
    (when (< 1000 bias 2000) (atomic-incf (aref out 0) (aref tile (+ me bias))))))

;; CHECK-LABEL: rows: race-free
(define-shader rows (:compute :workgroup-size (8 8))
    (&uniform (width :uint) (out (:array :uint) :storage :read-write))
  (let ((column (x (global-invocation-id))) (row (y (global-invocation-id))))
    (when (and (< column width) (< width 8192) (< row 8192))
      (setf (aref out (+ (* row width) column)) row))))

;; CHECK-LABEL: long-rows: race{{$}}
(define-shader long-rows (:compute :workgroup-size (8 8))
    (&uniform (width :uint) (out (:array :uint) :storage :read-write))
  (let ((column (x (global-invocation-id))) (row (y (global-invocation-id))))
    (when (and (<= column width) (< width 8192) (< row 8192))
      (setf (aref out (+ (* row width) column)) row))))

;; CHECK-LABEL: same-value: race-free
(define-shader same-value (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write))
  (setf (aref out 0) n))

;; CHECK-LABEL: same-value-read: race{{$}}
(define-shader same-value-read (:compute :workgroup-size (64))
    (&uniform (n :uint) (out (:array :uint) :storage :read-write))
  (setf (aref out 0) n)
  (atomic-incf (aref out 1) (aref out 0)))

;; A hand-over may order these, so it is not called a race.
;; CHECK-LABEL: hand-over: unknown
(define-shader hand-over (:compute :workgroup-size (1))
    (&uniform (parts (:array :uint) :storage :read-write) (done (:array :uint 2) :storage :read-write))
  (setf (aref parts (x (workgroup-id))) 7)
  (memory-barrier-buffer)
  (when (= (atomic-incf (aref done 0)) 1)
    (memory-barrier-buffer)
    (atomic-incf (aref done 1) (aref parts 0))))
