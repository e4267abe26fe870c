;; Each voxel adds a run of samples, two at a time, to its sums. It has no barrier.
;; Follows the Q kernel of Parboil's mri-q.
;; args: --groups 2 --arg samples=7 --arg start=0 --arg k=5,2,1,4,8,7,7,4 --arg voxel=0,0,0,0,0,1,6,4,4,2,7,0,5,5,7,7 --arg q=iota:16 --print q
(define-shader-constant +b+ 8)
(define-shader compute-q (:compute :workgroup-size (+b+))
    (&uniform (samples :int) (start :int) (k (:array :int) :storage :read) (voxel (:array :int) :storage :read) (q (:array :int) :storage :read-write))
  (let* ((i (+ (* (x (workgroup-id)) +b+) (local-invocation-index))) (here (aref voxel i)) (sum (aref q i)) (at 0) (global start))
    (when (oddp samples) (incf sum (* here (aref k 0))) (incf at) (incf global))
    (loop while (and (< at 1024) (< global samples))
          do (incf sum (* here (+ (aref k at) (aref k (1+ at))))) (incf at 2) (incf global 2))
    (setf (aref q i) sum)))
