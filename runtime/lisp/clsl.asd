(defsystem "clsl"
  :description "Shaders written as Common Lisp, compiled by kernelc."
  :depends-on ("kernelc")
  :pathname "clsl"
  :serial t
  :components ((:file "package")
               (:file "compiler")
               (:file "expand")
               (:file "definitions")
               (:file "program")
               (:file "verdicts")
               (:file "splice")))

(defsystem "clsl/vulkan"
  :description "clsl with its Vulkan target, which is the only one."
  :depends-on ("clsl"))
