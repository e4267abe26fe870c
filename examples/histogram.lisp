;;; Counts bytes by their top three bits. Each workgroup counts into shared
;;; memory, and then adds only its totals to the buffer.
;;;
;;;   kernelc run examples/histogram.lisp --groups 4 \
;;;       --arg samples=iota:200 --arg totals=zeros:8 --print totals

(define-shader-constant +bins+ 8)

(define-shader histogram (:compute :workgroup-size (64))
    (&uniform (samples (:array :uint) :storage :read)
              (totals (:array :uint +bins+) :storage :read-write)
     &shared (tally (:array :uint +bins+)))
  (let ((sample (x (global-invocation-id)))
        (me (local-invocation-index)))
    (when (< sample (length samples))
      (atomic-incf (aref tally (ldb (byte 3 5) (aref samples sample)))))
    (barrier)
    (when (< me +bins+)
      (atomic-incf (aref totals me) (aref tally me)))))
