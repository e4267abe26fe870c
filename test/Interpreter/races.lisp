;; Each racy kernel stands beside the twin that is in order. No result depends on the order of invocations.
;; DEFINE: %{flags} = -O0 --interpret --groups 2 --arg data=zeros:16
;; DEFINE: %{kernel} =
;; DEFINE: %{clean} = for seed in 0 1 2; do kernelc run %s %{flags} --order $seed --kernel %{kernel} || exit 1; done
;; DEFINE: %{racy} = for seed in 1 2 0; do %exits 4 kernelc run %s %{flags} --order $seed --kernel %{kernel} 2> %t || exit 1; done

;; REDEFINE: %{kernel} = neighbour
;; RUN: %{racy}; FileCheck %s --check-prefix=NEIGHBOUR < %t
;; RUN: grep -c 'error: .*race on' %t | grep -x 1
(define-shader neighbour (:compute :workgroup-size (8))
    (&uniform (data (:array :uint) :storage :read-write) &shared (tile (:array :uvec2 8)))
  (let ((me (local-invocation-index)))
    ;; NEIGHBOUR: :[[@LINE+2]]:5: error: In NEIGHBOUR: race on tile[1][1]: invocation 1 of workgroup 0 writes it here,
    ;; NEIGHBOUR-SAME: and invocation 0 reads it at line [[@LINE+2]],{{.*}} put a barrier between lines [[@LINE+1]] and [[@LINE+2]]
    (setf (y (aref tile me)) me)
    (setf (aref data (x (global-invocation-id))) (y (aref tile (logxor me 1))))))

;; REDEFINE: %{kernel} = neighbour-in-order
;; RUN: %{clean}
(define-shader neighbour-in-order (:compute :workgroup-size (8))
    (&uniform (data (:array :uint) :storage :read-write) &shared (tile (:array :uint 8)))
  (let ((me (local-invocation-index)))
    (setf (aref tile me) me)
    (barrier)
    (setf (aref data (x (global-invocation-id))) (aref tile (logxor me 1)))))

;; A buffer needs a fence from the invocation that wrote it.
(define-shader-constant +unfenced+ 99)
;; REDEFINE: %{kernel} = publish
;; RUN: %{clean}
;; REDEFINE: %{kernel} = publish -D unfenced=3
;; RUN: %{racy}; FileCheck %s --check-prefix=PUBLISH < %t
;; PUBLISH: race on data[3]:{{.*}} a memory barrier for buffers and then a barrier
(define-shader publish (:compute :workgroup-size (8))
    (&uniform (data (:array :uint) :storage :read-write) &shared (sum :uint))
  (let ((mine (x (global-invocation-id))))
    (setf (aref data mine) (1+ mine))
    (unless (= mine +unfenced+) (memory-barrier-buffer))
    (barrier)
    (atomic-incf sum (aref data (logxor mine 1)))))

;; The last workgroup to arrive reads what all wrote; fences of the workgroup's scope do not let it.
(define-shader-constant +device-wide+ t)
(define-shader-function fence () (if +device-wide+ (memory-barrier-buffer) (group-memory-barrier)))
;; REDEFINE: %{kernel} = last-one-sums
;; RUN: %{clean}
;; REDEFINE: %{kernel} = last-one-sums -D device-wide=nil
;; RUN: %{racy}; FileCheck %s --check-prefix=LAST < %t
;; LAST: no barrier orders two workgroups
(define-shader last-one-sums (:compute :workgroup-size (4))
    (&uniform (data (:array :uint) :storage :read-write) &shared (ticket :uint))
  (let ((me (local-invocation-index)))
    (setf (aref data (x (global-invocation-id))) (1+ me))
    (fence)
    (barrier)
    (when (zerop me)
      (setf ticket (atomic-incf (aref data 15)))
      (fence))
    (barrier)
    (when (= ticket 1)
      (atomic-incf (aref data 14) (+ (aref data me) (aref data (+ me 4)))))))

;; Stores of one value are in order until somebody reads the element, or stores another.
(define-shader-constant +spoiler+ 0)
;; REDEFINE: %{kernel} = flag
;; RUN: %{clean}
;; REDEFINE: %{kernel} = flag -D spoiler=1
;; RUN: %{racy}
;; REDEFINE: %{kernel} = flag -D spoiler=2
;; RUN: %{racy}
(define-shader flag (:compute :workgroup-size (4)) (&uniform (data (:array :uint) :storage :read-write))
  (when (zerop (x (global-invocation-id)))
    (case +spoiler+
      (1 (setf (aref data 0) 5))
      (2 (setf (aref data 1) (aref data 0)))))
  (setf (aref data 0) 7))

;; A subgroup barrier orders only its own lanes.
;; REDEFINE: %{kernel} = lanes --subgroup-size 8
;; RUN: %{clean}
;; REDEFINE: %{kernel} = lanes --subgroup-size 4
;; RUN: %{racy}
(define-shader lanes (:compute :workgroup-size (8))
    (&uniform (data (:array :uint) :storage :read-write) &shared (cell :uint))
  (setf (aref data (x (global-invocation-id))) cell)
  (subgroup-barrier)
  (when (zerop (local-invocation-index))
    (setf cell 1)))
