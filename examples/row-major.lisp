;;;; Numbers the cells of a grid. The precondition says that no index wraps, so that no two invocations meet.

(define-shader number-cells (:compute :workgroup-size (4 4))
    (&uniform (width :uint) (height :uint) (cells (:array :uint) :storage :read-write))
  (assume (<= (* width height) (length cells)))
  (let ((column (x (global-invocation-id)))
        (row (y (global-invocation-id))))
    (when (and (< column width) (< row height))
      (setf (aref cells (+ (* row width) column)) (+ (* 10 row) column)))))
