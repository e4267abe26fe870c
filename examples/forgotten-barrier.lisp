;; Each invocation reads its neighbour's slot, which may not be filled yet.
(define-shader differences (:compute :workgroup-size (4))
    (&uniform (data (:array :int) :storage :read-write)
     &shared (run (:array :int 4)))
  (let ((me (local-invocation-index))
        (i (x (global-invocation-id))))
    (setf (aref run me) (aref data i))
    (decf (aref data i) (aref run (- me 1)))))
