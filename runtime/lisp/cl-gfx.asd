(defsystem "cl-gfx"
  :description "Buffers, images and compute passes on kernelc's runtime."
  :depends-on ("kernelc")
  :pathname "gfx"
  :serial t
  :components ((:file "package")
               (:file "objects")
               (:file "halves")
               (:file "resources")
               (:file "pipelines")
               (:file "commands")))

(defsystem "cl-gfx/vulkan"
  :description "cl-gfx with its Vulkan back end, which is the only one."
  :depends-on ("cl-gfx"))
