;; Each workgroup walks a tree to one key, an invocation for each slot of a node. Follows findK of Rodinia's b+tree.
;; Only sorted keys make one invocation the writer, so the kernel is race-free for this tree and not for all data.
;; args: --groups 2 --arg height=2 --arg nodes=5 --arg keys=0,50,99,99,99,0,20,50,99,99,50,70,99,99,99,20,25,30,35,99,70,75,80,85,99
;; args: --arg links=1,2,0,0,0,0,3,0,0,0,0,4,0,0,0,11,12,13,14,0,21,22,23,24,0 --arg wanted=30,75 --arg current=zeros:2 --arg next=zeros:2 --arg answer=zeros:2 --print answer
(define-shader-constant +b+ 4)
(define-shader find-key (:compute :workgroup-size (+b+))
    (&uniform (height :int) (nodes :int) (keys (:array :int) :storage :read) (links (:array :int) :storage :read)
              (wanted (:array :int) :storage :read) (current (:array :int) :storage :read-write)
              (next (:array :int) :storage :read-write) (answer (:array :int) :storage :read-write))
  (let ((tx (int (local-invocation-index))) (bx (x (workgroup-id))))
    (dotimes (level height)
      (let ((slot (+ (* (1+ +b+) (aref current bx)) tx)))
        (when (and (<= (aref keys slot) (aref wanted bx)) (> (aref keys (1+ slot)) (aref wanted bx)) (< (aref links slot) nodes))
          (setf (aref next bx) (aref links slot))))
      (memory-barrier-buffer)
      (barrier)
      (when (= tx 0) (setf (aref current bx) (aref next bx)))
      (memory-barrier-buffer)
      (barrier))
    (let ((slot (+ (* (1+ +b+) (aref current bx)) tx)))
      (when (= (aref keys slot) (aref wanted bx)) (setf (aref answer bx) (aref links slot))))))
