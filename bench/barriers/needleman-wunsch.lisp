;; An 8 by 48 alignment table, a column to an invocation, filled by anti-diagonals.
;; The first diagonal reads only what invocation 0 wrote, so even the borders need no barrier of their own.
;; args: --kernel needleman-wunsch --groups 2 --arg data=iota:112 --arg sums=zeros:2 --print sums
(define-shader-function letter ((v :int))
  (mod (floor (* v v) 5) 4))

(define-shader needleman-wunsch (:compute :workgroup-size (48))
    (&uniform (data (:array :int) :storage :read)
              (sums (:array :int) :storage :read-write)
     &shared (score (:array (:array :int 49) 9)))
  (let ((lid (int (local-invocation-index)))
        (group (int (x (workgroup-id)))))
    (setf (aref (aref score 0) (1+ lid)) (- -1 lid))
    (barrier)
    (when (< lid 8)
      (setf (aref (aref score (1+ lid)) 0) (- -1 lid)))
    (barrier)
    (dotimes (diagonal 55)
      (let* ((row (- diagonal lid))
             (inside (and (>= row 0) (< row 8)))
             (best 0))
        (when inside
          (let ((same (= (letter (aref data (+ (* 56 group) lid))) (letter (aref data (+ (* 56 group) 48 row))))))
            (setf best (max (+ (aref (aref score row) lid) (if same 2 -1))
                            (1- (aref (aref score row) (1+ lid)))
                            (1- (aref (aref score (1+ row)) lid))))))
        (barrier)
        (when inside
          (setf (aref (aref score (1+ row)) (1+ lid)) best)))
      (barrier))
    (atomic-incf (aref sums group) (* (1+ lid) (aref (aref score 8) (1+ lid))))))
