(define-shader-constant +tile+ (* 8 8))
(define-shader-constant +half+ (floor +TILE+ 2))

(define-shader-struct particle (mass :float) (place :vec3))

(define-shader-function weigh ((p particle))
  (* 2 (particle-mass p)))

(define-shader blur (:compute :workgroup-size (+tile+))
    (&uniform (data (:array :float) :storage :read-write) (count :uint)
     &shared (tile (:array :float +tile+)))
  (assume (< count +half+))
  (let* ((me (local-invocation-index))
         (total 0))
    (setf (aref Tile me) (weigh (make-particle :mass 1.0)))
    (barrier)
    (let ((me (float me))
          (other me))
      (incf total me))
    (flet ((peek (slot) (aref tile slot))
           (spare (unused) (+ unused count)))
      (loop for step below 2
            do (incf total (peek step))))
    (setf (aref data (x (global-invocation-id))) total)))
