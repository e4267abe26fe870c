;; RUN: %exits 1 kernelc check %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=error:

;; CHECK: :[[@LINE+1]]:34: error: In KNOT: KNOT would contain itself
(define-shader-struct knot (next knot))
;; CHECK: :[[@LINE+1]]:36: error: In +EGG+: +EGG+ is defined in terms of itself
(define-shader-constant +egg+ (+ 1 +egg+))
;; CHECK: :[[@LINE+1]]:{{.*}} error: In +WHO+: (SUBGROUP-ID) has a meaning only while a shader runs
(define-shader-constant +who+ (subgroup-id))
(define-shader-function ping () (pong))
;; CHECK: :[[@LINE+1]]:33: error: In PONG: PING is called while it runs, and shader code has no recursion
(define-shader-function pong () (ping))
;; CHECK: :[[@LINE+1]]:25: error: In PING: PING is defined twice
(define-shader-function ping () 1)
;; CHECK: :[[@LINE+1]]:25: error: In WHEN: WHEN is part of clsl's syntax
(define-shader-function when () 1)

(define-shader parameters (:compute :workgroup-size (64))
    ;; CHECK: :[[@LINE+1]]:{{.*}} error: In PARAMETERS: :FLAOT is not a type. Did you mean :FLOAT?
    (&uniform (a :flaot)
              ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} (:ARRAY :INT) can only be storage
              (b (:array :int))
              ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} :WRITE is not a kind of access. Write :READ or :READ-WRITE.
              (c :int :storage :write)
              ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} :WORLD is not a group
              (d :int :group :world)
              ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} :RGB is not an image's format
              (e (:image-2d :rgb) :storage :read)
     ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} (:ARRAY :INT) is not. Give it a length.
     &shared (f (:array :int))
             ;; CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} length must be from 1 to 2147483647, and this is 0.
             (g (:array :int 0)))
  ;; What was refused causes nothing further.
  (setf (aref f a) (+ (aref b 0) c +egg+ (ping))))

(define-shader-function wait () (barrier))
;; CHECK: :[[@LINE+1]]:{{.*}} error: In TINT: only a compute shader has a workgroup to share variables
(define-shader tint (:fragment) (&shared (a :int))
  ;; CHECK: :[[@LINE+2]]:3: error: In TINT: (BARRIER) is only for a compute shader, and this is a :FRAGMENT shader
  ;; CHECK: note: the call reaches it here
  (wait)
  ;; CHECK: :[[@LINE+1]]:3: error: In TINT: (VERTEX-INDEX) is only for a vertex shader
  (vertex-index))

;; CHECK: :[[@LINE+1]]:{{.*}} error: In HUGE: a workgroup has at most 65536 invocations
(define-shader huge (:compute :workgroup-size (1024 1024)) ())
;; CHECK: :[[@LINE+1]]:2: warning: DEFINE-SHADRE is host code, which is passed over. Did you mean DEFINE-SHADER?
(define-shadre typo (:compute) ())
