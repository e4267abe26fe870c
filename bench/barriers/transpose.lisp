;; A padded 16 by 16 tile is moved by 16 by 4 invocations, four rows at a time.
;; args: --kernel transpose-tile --groups 2 --arg data=iota:512 --arg sums=zeros:2 --print sums
(define-shader transpose-tile (:compute :workgroup-size (16 4))
    (&uniform (data (:array :uint) :storage :read)
              (sums (:array :uint) :storage :read-write)
     &shared (tile (:array :uint 272)))
  (let ((group (x (workgroup-id)))
        (col (x (local-invocation-id)))
        (row (y (local-invocation-id))))
    (loop for band from 0 below 16 by 4
          do (setf (aref tile (+ (* 17 (+ band row)) col))
                   (aref data (+ (* 256 group) (* 16 (+ band row)) col)))
             (barrier))
    (barrier)
    (loop for band from 0 below 16 by 4
          do (atomic-incf (aref sums group)
                          (* (+ (* 16 (+ band row)) col 1) (aref tile (+ (* 17 col) band row))))
             (barrier))))
