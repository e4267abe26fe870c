;; RUN: kernelc explain %s --format html 2> /dev/null | FileCheck %s --implicit-check-not="<b>"
;; RUN: kernelc explain %s --format json 2> /dev/null | python3 -c "import json, sys; \
;; RUN:   whole = json.load(sys.stdin); kernel, = whole['kernels']; \
;; RUN:   print(whole['version'], kernel['verdict'], [memory['verdict'] for memory in kernel['memories']])" \
;; RUN:   | FileCheck %s --check-prefix=JSON
;; JSON: 1 race ['race', 'race-free']

;; The two lines are joined and marked, and the table has each memory. A name is text, whatever it holds.
;; CHECK: {{<path d="M[^<]*" class="race"><title>race on &lt;b&gt;\[}}
;; CHECK: {{\(setf \(aref &lt;b&gt; me\) me\)<span class="fate race" title="race on &lt;b&gt;}}
;; CHECK: {{<h2>marked<span class="fate race"}}
;; CHECK: {{<td>shared<td>&lt;b&gt;<td><span class="fate race"}}
;; CHECK-NEXT: {{^To see it, run with <code>-O0 --interpret --kernel marked}}
;; CHECK-NEXT: {{<td>buffer<td>out<td><span class="fate race-free"}}
(define-shader marked (:compute :workgroup-size (4))
    (&uniform (out (:array :uint) :storage :read-write) &shared (<b> (:array :uint 4)))
  (let ((me (local-invocation-index)))
    (setf (aref <b> me) me)
    (setf (aref out (x (global-invocation-id))) (aref <b> (- 3 me)))))
