;; RUN: %witnessed %s | FileCheck %s

;; Invocations that take no slot still write one.
;; CHECK: empty-tickets: race; slots with {{.*}} --arg next=zeros:
(define-shader empty-tickets (:compute :workgroup-size (8))
    (&uniform (next (:array :uint) :storage :read-write) (slots (:array :uint) :storage :read-write))
  (incf (aref slots (atomic-incf (aref next 0) (logand (local-invocation-index) 1)))))

;; With all invocations in step, half of the first tickets would be odd. On the
;; interpreter none is, so no flags would show the race.
;; CHECK-NEXT: two-tickets: unknown
(define-shader two-tickets (:compute :workgroup-size (8))
    (&shared (next :uint) (cell :uint))
  (when (oddp (atomic-incf next))
    (incf cell))
  (atomic-incf next))

;; The last workgroup to finish sums for all. That is right only if DONE starts at zero.
;; CHECK-NEXT: last-one-sums: unknown
(define-shader last-one-sums (:compute :workgroup-size (1))
    (&uniform (parts (:array :uint) :storage :read-write) (done :uint :storage :read-write))
  (setf (aref parts (1+ (x (workgroup-id)))) 5)
  (memory-barrier-buffer)
  (when (= (atomic-incf done) (1- (x (num-workgroups))))
    (memory-barrier-buffer)
    (dotimes (k (x (num-workgroups)))
      (incf (aref parts 0) (aref parts (1+ k))))))

;; CHECK-NEXT: no-first-fence: race; parts with
(define-shader no-first-fence (:compute :workgroup-size (1))
    (&uniform (parts (:array :uint) :storage :read-write) (done :uint :storage :read-write))
  (setf (aref parts (1+ (x (workgroup-id)))) 5)
  (when (= (atomic-incf done) (1- (x (num-workgroups))))
    (memory-barrier-buffer)
    (dotimes (k (x (num-workgroups)))
      (incf (aref parts 0) (aref parts (1+ k))))))

;; CHECK-NEXT: no-second-fence: race; parts with
(define-shader no-second-fence (:compute :workgroup-size (1))
    (&uniform (parts (:array :uint) :storage :read-write) (done :uint :storage :read-write))
  (setf (aref parts (1+ (x (workgroup-id)))) 5)
  (memory-barrier-buffer)
  (when (= (atomic-incf done) (1- (x (num-workgroups))))
    (dotimes (k (x (num-workgroups)))
      (incf (aref parts 0) (aref parts (1+ k))))))

;; The wait stands first in the text, and comes last in time.
;; CHECK-NEXT: against-the-text: {{race-free|unknown}}
(define-shader against-the-text (:compute :workgroup-size (2))
    (&shared (flag :uint) (note :uint))
  (when (= (local-invocation-index) 0)
    (loop until (plusp (atomic-load flag)))
    (memory-barrier-shared)
    (incf note))
  (when (= (local-invocation-index) 1)
    (incf note)
    (memory-barrier-shared)
    (atomic-incf flag)))

;; The hand-over names every space, but lies between no two accesses to TILE.
;; CHECK-NEXT: beside-a-hand-over: race; tile with {{[^;]*$}}
(define-shader beside-a-hand-over (:compute :workgroup-size (4))
    (&uniform (parts (:array :uint) :storage :read-write) (done :uint :storage :read-write)
     &shared (tile (:array :uint 4)))
  (setf (aref tile (local-invocation-index)) 1)
  (when (= (local-invocation-index) 0)
    (setf (aref parts (1+ (x (workgroup-id)))) (aref tile 3))
    (memory-barrier)
    (when (= (atomic-incf done) (1- (x (num-workgroups))))
      (memory-barrier)
      (incf (aref parts 0) (aref parts 1)))))

;; With no fence, a lock orders nothing.
;; CHECK-NEXT: unfenced-lock: race; total with
(define-shader unfenced-lock (:compute :workgroup-size (2))
    (&shared (lock :uint) (total :uint))
  (loop until (zerop (atomic-exchange lock 1)))
  (incf total)
  (atomic-exchange lock 0))

;; These race too, but only if the host gives permits, or the right number. With other inputs they hang.
;; CHECK-NEXT: permits: unknown
(define-shader permits (:compute :workgroup-size (2))
    (&uniform (permits :uint :storage :read-write) &shared (total :uint))
  (loop until (plusp (atomic-load permits)))
  (incf total)
  (atomic-incf permits))

;; CHECK-NEXT: arrivals: unknown
(define-shader arrivals (:compute :workgroup-size (2))
    (&uniform (expected :uint) &shared (arrived :uint) (total :uint))
  (atomic-incf arrived)
  (loop until (>= (atomic-load arrived) expected))
  (incf total))
