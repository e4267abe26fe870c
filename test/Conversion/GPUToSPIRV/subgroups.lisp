;; However narrow its rows, a workgroup has full subgroups, each with an id of its own, and its ids keep their meaning.
;; RUN: %everywhere %s --groups 2 -D +x+=2 -D +y+=8 -D +z+=8 --arg out=zeros:4 --print out | FileCheck %s --check-prefix=FULL
;; FULL: out: 256 0 0 0
;; RUN: %everywhere %s --groups 2 -D +x+=3 -D +y+=5 -D +z+=3 --arg out=zeros:4 --print out | FileCheck %s --check-prefix=ODD
;; ODD: out: 90 0 0 2
;; RUN: %everywhere %s --groups 2 -D +x+=1 -D +y+=1 -D +z+=35 --arg out=zeros:4 --print out | FileCheck %s --check-prefix=TALL
;; TALL: out: 70 0 0 2

;; RUN: kernelc build %s -O0 --emit=layout -o - | tr -d ' \n' | FileCheck %s --check-prefix=LAYOUT
;; LAYOUT: "workgroup_size":[2,8,8]
;; LAYOUT-SAME: "workgroup_size":[128,1,1]
;; LAYOUT-SAME: "assumes":{}
;; LAYOUT-SAME: "wants":["full_subgroups"]
(define-shader-constant +x+ 2)
(define-shader-constant +y+ 8)
(define-shader-constant +z+ 8)

;; Counts the invocations by subgroup id, the repeated ids, the wrong ids, and the subgroups that are not full.
(define-shader census (:compute :workgroup-size (+x+ +y+ +z+))
    (&uniform (out (:array :uint) :storage :read-write) &shared (members (:array :uint 128)))
  (let ((count (subgroup-add (uint 1))) (id (local-invocation-id)) (size (workgroup-size)))
    (when (= (subgroup-invocation-id) 0)
      (unless (= 0 (atomic-exchange (aref members (subgroup-id)) count))
        (atomic-incf (aref out 1)))
      (when (< count (subgroup-size))
        (atomic-incf (aref out 3))))
    (unless (and (= size (uvec3 +x+ +y+ +z+))
                 (< (x id) +x+) (< (y id) +y+)
                 (= (local-invocation-index) (+ (x id) (* +x+ (+ (y id) (* +y+ (z id))))))
                 (= (global-invocation-id) (+ id (* size (workgroup-id)))))
      (atomic-incf (aref out 2)))
    (barrier)
    (atomic-incf (aref out 0) (aref members (local-invocation-index)))))
