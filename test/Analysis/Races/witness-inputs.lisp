;; Races that take particular inputs. Each witness is run, and must show its race.
;; RUN: %witnessed %s | FileCheck %s

;; CHECK: behind-a-test: race; out with {{.*}} --arg mode=41
(define-shader behind-a-test (:compute :workgroup-size (4))
    (&uniform (mode :int) (out (:array :int) :storage :read-write))
  (when (= mode 41)
    (incf (aref out 0))))

;; Each size is tied to another, one of them through a shift.
;; CHECK-NEXT: behind-promises: race; tile with
(define-shader behind-promises (:compute :workgroup-size (8))
    (&uniform (rounds :int) (extent :ivec2) (bits :int) &shared (tile (:array :int 8)))
  (unless (and (<= 2 rounds 9) (= (x extent) (* 8 (int (x (num-workgroups)))))
               (= (y extent) (* rounds rounds (x extent))) (= (ash 1 bits) 512))
    (return-from behind-promises))
  (let ((me (int (local-invocation-index))))
    (setf (aref tile me) (aref tile (- 7 me)))))

;; CHECK-NEXT: behind-a-count-of-bits: race; out with
(define-shader behind-a-count-of-bits (:compute :workgroup-size (4))
    (&uniform (size :uint) (out (:array :int) :storage :read-write))
  (when (= (logcount size) 3)
    (incf (aref out 0))))

;; CHECK-NEXT: within-preconditions: race; cells with
(define-shader within-preconditions (:compute :workgroup-size (8))
    (&uniform (rows :uint) (columns :uint) (cells (:array :uint) :storage :read-write))
  (assume (and (zerop (mod columns 24)) (plusp columns) (> rows 50)))
  (assume (= (length cells) (* rows columns)))
  (assume (= (x (num-workgroups)) 5))
  (incf (aref cells (local-invocation-index))))

;; The only sizes that race are ruled out.
;; CHECK-NEXT: outside-preconditions: {{race-free|unknown}}
(define-shader outside-preconditions (:compute :workgroup-size (8))
    (&uniform (pitch :uint) &shared (tile (:array :uint 1024)))
  (assume (<= 4 pitch 100))
  (dotimes (k 4)
    (incf (aref tile (+ (* pitch (local-invocation-index)) k)))))

;; Only the second trip races with the first.
;; CHECK-NEXT: over-tiles: race; tile with
(define-shader over-tiles (:compute :workgroup-size (256))
    (&uniform (count :uint) (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 256)))
  (let ((me (local-invocation-index)))
    (do ((base (uint 0) (+ base 256))) ((>= base count))
      (setf (aref tile me) base)
      (barrier)
      (incf (aref out (x (global-invocation-id))) (aref tile (- 255 me))))))

;; Numbers in rising order, or all equal, swap nothing. The test is of floats.
;; CHECK-NEXT: unsorted: race; keys with {{.*}} --arg data=random:
(define-shader unsorted (:compute :workgroup-size (16))
    (&uniform (data (:array :float) :storage :read) &shared (keys (:array :float 17)))
  (let ((me (local-invocation-index)))
    (when (> (aref data me) (aref data (1+ me)))
      (setf (aref keys (1+ me)) (aref keys me)))
    (setf (aref keys me) 1.0)))

;; A loop in one invocation costs no more for the others that wait.
;; CHECK-NEXT: one-long-loop: race; out with
(define-shader one-long-loop (:compute :workgroup-size (1024))
    (&uniform (out (:array :uint) :storage :read-write))
  (when (= (local-invocation-index) 0)
    (let ((state (x (workgroup-id))))
      (dotimes (k 5000)
        (setf state (+ (* 5 state) k)))
      (incf (aref out 0) state))))

;; CHECK-NEXT: far-along: race; out with
(define-shader far-along (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write))
  (incf (aref out 100000)))

;; Only the values make these two stores a race, and they are rounded.
;; CHECK-NEXT: different-floats: race; out with
(define-shader different-floats (:compute :workgroup-size (4))
    (&uniform (out (:array :float) :storage :read-write))
  (setf (aref out 0) (exp (/ (float (local-invocation-index)) 3.0))))

;; CHECK-NEXT: equal-floats: {{race-free|unknown}}
(define-shader equal-floats (:compute :workgroup-size (4))
    (&uniform (out (:array :float) :storage :read-write))
  (setf (aref out 0) (exp (/ (float (floor (local-invocation-index) 4)) 3.0))))

;; Equal stores are a race once the element is read, though a barrier orders that.
;; CHECK-NEXT: equal-and-read: race; flags with
(define-shader equal-and-read (:compute :workgroup-size (4))
    (&uniform (flags (:array :uint) :storage :read-write) &shared (seen (:array :uint 4)))
  (setf (aref flags (x (workgroup-id))) 7)
  (memory-barrier-buffer)
  (barrier)
  (setf (aref seen (local-invocation-index)) (aref flags (x (workgroup-id)))))

;; The first race hides no other.
;; CHECK-NEXT: two-memories: race; tile with {{.*}}; out with
(define-shader two-memories (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (incf (aref out 0))
    (setf (aref tile me) (aref tile (- 3 me)))))

;; Where OUT is written depends on who wins the race on TILE, so no flags can promise a race there.
;; CHECK-NEXT: after-a-race: race; tile with {{[^;]*$}}
(define-shader after-a-race (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (tile :uint))
  (assume (= (x (num-workgroups)) 1))
  (setf tile (local-invocation-index))
  (incf (aref out tile)))
